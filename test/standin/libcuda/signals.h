// Gives the host back the signals that Go's runtime took when this library was loaded.
void standin_return_signals(void);
