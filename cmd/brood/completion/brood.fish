function __brood_complete
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    $words[1] __complete $words[2..] "$last" 2>/dev/null | string match --entire ''
end

complete -c brood -n '__brood_complete >/dev/null' -f -a '(__brood_complete)'
