# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Completion for tesseract-opencl. Subcommands and options come from its --help. Where nothing is
# offered, bash completes a file's name.

_tesseract_opencl() {
  local tool=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} before='' words=''
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    -o | --output) [[ ${COMP_WORDS[1]} == train ]] || compopt -o dirnames 2>/dev/null ;;
    --keep | --tessdata-dir) compopt -o dirnames 2>/dev/null ;;
    --device | --devices) words='auto gpu cpu' ;;
    --depth) words='1 8 32' ;;
    --oem) words='0 1 2 3' ;;
    --psm) words=$(echo {0..13}) ;;
    --mode | --stage | --format)
      # The tool lists them as it refuses another.
      words=$("$tool" "${COMP_WORDS[1]}" "${COMP_WORDS[COMP_CWORD - 1]}" '?' 2>&1 | sed -n 's/.*{\(.*\)}.*/\1/p' | tr , ' ')
      ;;
    *)
      if [[ $word == -* ]]; then
        words=$("$tool" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null |
          sed -n 's/^ *\(-[a-z], *\)\{0,1\}\(--[a-z-]*\).*/\2/p')
      elif ((COMP_CWORD == 1)); then
        words=$("$tool" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
      fi
      ;;
  esac
  [[ $word == *,* ]] && before=${word%,*},
  mapfile -t COMPREPLY < <(compgen -P "$before" -W "$words" -- "${word##*,}")
}

complete -o default -F _tesseract_opencl tesseract-opencl
