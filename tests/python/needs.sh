# The runners, libraries and rival rewriters that `run` has to get on with.
if ! cmp -s "$(dirname "${BASH_SOURCE[0]}")/requirements.txt" "$tools/python-libraries/installed"; then
  python3.11 -m venv --clear "$tools/python-libraries"
  "$tools/python-libraries/bin/pip" install -q --disable-pip-version-check \
    -r "$(dirname "${BASH_SOURCE[0]}")/requirements.txt"
  cp "$(dirname "${BASH_SOURCE[0]}")/requirements.txt" "$tools/python-libraries/installed"
fi
launcher python-libraries "$tools/python-libraries/bin/python"
