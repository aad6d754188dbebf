#compdef brood

_brood() {
	local -a found=(${(f)"$(${(Q)words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (($#found)); then
		compadd -a found
	else
		compset -P '*=' # the file of NAME=FILE
		_files
	fi
}

if [[ $funcstack[1] == _brood ]]; then _brood; else compdef _brood brood; fi
