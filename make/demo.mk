# The recursive example that `make demo` runs.

.PHONY: demo-run
demo-run: all
	build/brood run examples/mandelbrot.cl width=1536 height=1024 image=zeros:1024x1536 \
		--save image=build/mandelbrot.png
	@echo "The picture is build/mandelbrot.png."
