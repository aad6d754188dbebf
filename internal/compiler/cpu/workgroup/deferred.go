package workgroup

import (
	"slices"

	"brood/internal/compiler/cpu/access"
	"brood/internal/compiler/cpu/model"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
	"brood/internal/compiler/shape"
	"brood/internal/contract/program"
)

// Atomic updates whose results nobody reads, as a histogram's, can be made in any order. So a group sums up those
// to the first elements of a table in bins of its own, which need no lock, and updates the table when the region ends.

// ownBins is metadata on the load that gives a region its bins.
const ownBins = "brood.bins"

// bins stand in for one table.
type bins struct {
	*item
	// slot is where the region finds them among the kept values. It leaves the table's address before them.
	slot int64
	// flush takes the bins, and makes their updates.
	flush    llvm.Value
	identity llvm.Value
}

// hidesUpdates reports whether nothing in the kernel can tell when a buffer's update is made.
func (it *item) hidesUpdates() bool {
	return !it.plain && it.hasSeparateBuffers() && !it.CallsRuntime && it.regions.lockstep && !it.waits && !slices.ContainsFunc(it.regions.all, func(r *region) bool {
		objectOf := objectsIn(r.function)
		return slices.ContainsFunc(slices.Collect(r.function.Instructions()), func(instruction llvm.Value) bool {
			reached, isAccess := rewrite.AccessOf(instruction)
			return observes(instruction) && (!isAccess || objectOf(reached.Address) != access.Local)
		})
	})
}

// skipEmptyUpdates leaves out the updates that change nothing, as most do when a group hands in a sparse table.
func (it *item) skipEmptyUpdates(r *region) error {
	updates := slices.DeleteFunc(slices.Collect(r.function.Instructions()), func(update llvm.Value) bool {
		return !isSharedReduction(update) || update.Operand(1).IsConstant() || it.Lanes > 1 && r.shapes.Of(update.Operand(0)) == shape.Uniform
	})
	for _, update := range updates {
		rest := rewrite.SplitBefore(it.Builder, update, "updated")
		rewrite.When(it.Builder, it.ICmp(llvm.NE, it.Freeze(update.Operand(1)), identityOf(update)), func() { it.Insert(update.Detach()) })
		it.Jump(rest)
	}
	if it.Lanes > 1 && len(updates) > 0 {
		return it.analyse(r)
	}
	return nil
}

func isSharedReduction(update llvm.Value) bool {
	return update.Opcode() == llvm.AtomicRMW && model.Reductions[update.Update()].Identity != nil && !update.HasMetadata(unshared) && !update.HasUsers()
}

func identityOf(update llvm.Value) llvm.Value {
	return update.Type().Const(model.Reductions[update.Update()].Identity(update.Type().Bits()))
}

func (it *item) deferAtomics(r *region) error {
	updates, err := it.updatesToDefer(r)
	if len(updates) == 0 {
		return err
	}
	byTable := map[llvm.Value]*bins{}
	for _, update := range updates {
		table := update.Operand(0).Operand(0)
		if byTable[table] == nil && len(r.bins) < it.Model.MaxDeferredTables {
			byTable[table] = it.newBins(update)
			r.bins = append(r.bins, byTable[table])
		}
		if b := byTable[table]; b != nil {
			b.divert(update)
		}
	}
	it.needs, it.defersAtomics = it.needs|program.SeparateBuffers, true
	if it.Lanes > 1 {
		return it.analyse(r)
	}
	return nil
}

// updatesToDefer lists the updates whose elements data picks, in buffers that the region uses in that one way only.
func (it *item) updatesToDefer(r *region) ([]llvm.Value, error) {
	instructions := slices.Collect(r.function.Instructions())
	updates := slices.DeleteFunc(slices.Clone(instructions), func(update llvm.Value) bool {
		return !isSharedReduction(update) || !it.indexesTable(update)
	})
	if len(updates) == 0 {
		return nil, nil
	}
	objectOf, users := objectsIn(r.function), map[string][]llvm.Value{}
	for _, instruction := range instructions {
		for _, pointer := range pointersUsedBy(instruction) {
			if object := objectOf(pointer); object != access.Local && object != access.Private && !derivesFrom(pointer, isParameterOrGlobal) {
				buffer := objectOfAddress(pointer, it.bufferName)
				users[buffer] = append(users[buffer], instruction)
			}
		}
	}
	analysed := *r
	if err := it.analyse(&analysed); err != nil || users[""] != nil {
		return nil, err
	}
	return slices.DeleteFunc(updates, func(update llvm.Value) bool {
		others, node := users[objectOfAddress(update.Operand(0), it.bufferName)], analysed.shapes.Graph.Node(update.Block())
		isTooRare := node.Loop == nil && it.SeesGroups // a group of the program's own choice has few items
		return isTooRare || !analysed.shapes.Of(update.Operand(0)).Varying || others == nil || slices.ContainsFunc(others, func(other llvm.Value) bool {
			return other.Opcode() != llvm.AtomicRMW || other.Update() != update.Update() || other.Type() != update.Type()
		})
	}), nil
}

// indexesTable reports whether an update is of an element of an array that is the same for the whole group.
func (it *item) indexesTable(update llvm.Value) bool {
	address, budget := update.Operand(0), it.Model.MaxRecomputed
	var isShared func(value llvm.Value) bool
	isShared = func(value llvm.Value) bool {
		if budget--; !value.IsInstruction() || budget < 0 {
			return value.IsConstant() || value.IsParameter() && slices.Index(value.Owner().Parameters(), value) <= groupParameter
		}
		_, isKept := it.offsetOfLoad(value, parameterBeside(value, keptParameter))
		return isKept || isRepeatable(value) && !slices.ContainsFunc(value.Operands(), func(operand llvm.Value) bool { return !isShared(operand) })
	}
	return address.Opcode() == llvm.GetElementPtr && address.OperandCount() == 2 &&
		it.layout.Size(address.SourceType()) == it.layout.Size(update.Type()) && isShared(address.Operand(0))
}

func isParameterOrGlobal(root llvm.Value) bool { return root.IsParameter() || root.IsGlobal() }

func pointersUsedBy(instruction llvm.Value) []llvm.Value {
	if reached, ok := rewrite.AccessOf(instruction); ok {
		return []llvm.Value{reached.Address}
	}
	if instruction.Opcode() != llvm.Call {
		return nil
	}
	return slices.DeleteFunc(instruction.Arguments(), func(argument llvm.Value) bool { return argument.Type().Kind() != llvm.PointerKind })
}

func (it *item) newBins(like llvm.Value) *bins {
	t := like.Type()
	b := &bins{item: it, slot: it.regions.kept.reserve(8, 8), identity: identityOf(like)}
	b.flush = rewrite.NewHelper(it.kernel.function, it.kernel.function.Name()+".flush", llvm.FunctionType(it.Context.Void(), it.pointerType()))
	it.AtEnd(b.flush.AddBlock("entry"))
	own, lanes := b.flush.Parameter(0), int64(it.Model.Lanes)
	rewrite.For(it.Builder, it.Int64(int64(it.Model.DeferredBins)), lanes, func(first llvm.Value) {
		sums := it.Load(t.Vector(int(lanes)), it.Index(t, own, first))
		sums.SetAlignment(it.layout.Size(t))
		rewrite.When(it.Builder, it.anyLane(it.ICmp(llvm.NE, sums, it.Splat(b.identity, int(lanes)))), func() {
			rewrite.For(it.Builder, it.Int64(lanes), 1, func(lane llvm.Value) {
				index := it.Add(first, lane)
				sum := it.Load(t, it.Index(t, own, index))
				rewrite.When(it.Builder, it.ICmp(llvm.NE, sum, b.identity), func() {
					update := like.Clone()
					update.SetOperand(0, it.Index(t, it.Load(it.pointerType(), b.tableIn(own)), index))
					update.SetOperand(1, sum)
					it.Insert(update)
				})
			}).RequestUnrolling(1)
		})
	})
	it.ReturnVoid()
	return b
}

func (b *bins) tableIn(own llvm.Value) llvm.Value { return b.Advance(own, b.Int64(-8)) }

// divert makes an update go to a bin, if its element has one.
func (b *bins) divert(update llvm.Value) {
	rest := rewrite.SplitBefore(b.Builder, update, "updated")
	table, index, operand := update.Operand(0).Operand(0), update.Operand(0).Operand(1), update.Operand(1)
	if opcode := index.Opcode(); (opcode == llvm.SExt || opcode == llvm.ZExt) && index.Operand(0).Type().Bits() == 32 {
		index = index.Operand(0) // which takes half the registers
	}
	b.Locate(update)
	rewrite.If(b.Builder, b.ICmp(llvm.ULT, index, index.Type().Const(int64(b.Model.DeferredBins))), func() []llvm.Value {
		own := b.Load(b.pointerType(), b.Advance(parameterBeside(update, keptParameter), b.Int64(b.slot)))
		own.SetFlagMetadata(ownBins)
		b.Store(table, b.tableIn(own))
		if update.Update() == llvm.UpdateSub { // so that the bin gets the sum of the operands
			operand = b.Sub(operand.Type().Zero(), operand)
		}
		binned := update.Clone()
		binned.SetOperand(0, b.Index(update.Type(), own, update.Operand(0).Operand(1)))
		binned.SetOperand(1, operand)
		b.Insert(binned).SetFlagMetadata(unshared)
		return nil
	}, func() []llvm.Value {
		b.Insert(update.Detach())
		return nil
	})
	b.Jump(rest)
}

// withBins gives a region's work-item loop empty bins, and flushes them afterwards.
func (d *driver) withBins(all []*bins, loop func()) {
	if len(all) == 0 {
		loop()
		return
	}
	b, line := all[0], d.Model.LineBytes
	row := d.Splat(b.identity, d.Model.Lanes)
	memory := d.Variable(d.Context.Struct(d.Context.Int(8).Array(int(line)), row.Type().Array(d.Model.DeferredBins/d.Model.Lanes)))
	own := d.Index(memory.AllocatedType(), memory, d.Int32(0), d.Int32(1))
	d.IntrinsicOn("llvm.lifetime.start", memory) // so that the regions' bins share their memory
	rewrite.For(d.Builder, d.Int64(int64(d.Model.DeferredBins/d.Model.Lanes)), 1, func(i llvm.Value) { d.Store(row, d.Index(row.Type(), own, i)) })
	d.Store(own, d.Advance(d.keptValues, d.Int64(b.slot)))
	d.withBins(all[1:], loop)
	d.Call(b.flush, own)
	d.IntrinsicOn("llvm.lifetime.end", memory)
}
