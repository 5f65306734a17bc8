conda actionlint actionlint=1.7.12
link actionlint/bin/actionlint
# It carries the MCP registry's schemas, and the rules for Claude Code's plugins.
[[ -x $tools/skillsaw/bin/pip ]] || python3.11 -m venv "$tools/skillsaw"
"$tools/skillsaw/bin/pip" install -q --disable-pip-version-check skillsaw==0.22.0
link skillsaw/bin/skillsaw
