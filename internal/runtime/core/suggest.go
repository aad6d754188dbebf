package core

// LocalSize returns the local size that a launch would have, with the kernel's present arguments. The range must not be empty.
func (q *Queue) LocalSize(k *Kernel, r NDRange) ([3]uint64, error) {
	built, err := q.codeOf(k)
	if err != nil {
		return [3]uint64{}, err
	}
	var l launch
	defer func() { dropAll(l.uses, callNow) }()
	if err := r.expand(&l.Range, built.description, q.device); err != nil {
		return [3]uint64{}, err
	}
	if err := k.bind(&l, q, built.description); err != nil {
		return [3]uint64{}, err
	}
	if !l.hold(&built.executable.life) {
		return [3]uint64{}, errKernelReleased
	}
	err = l.fit(k, built, q)
	return l.Range.Local, err
}
