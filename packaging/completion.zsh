#compdef brokersim
# Completion of brokersim for zsh. The program itself says what may come next.

local program=${(Q)words[1]/#\~/$HOME} answer
answer=$($program --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)
compset -P '*='
if [[ -z $answer ]]; then
    _files
    return
fi

# Some names are in several sections, and are listed once.
local -A descriptions
local line word
for line in ${(f)answer}; do
    word=${line%%$'\t'*}
    descriptions[$word]=${${line#$word}/$'\t'/:}
done

local -a whole unfinished
for word in ${(k)descriptions}; do
    if [[ $word == *[=.] ]]; then
        unfinished+=($word$descriptions[$word])
    else
        whole+=($word$descriptions[$word])
    fi
done
_describe brokersim whole -- unfinished -S ''
