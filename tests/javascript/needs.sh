# The test runners that `run` follows. The launcher prints where they are.
if [[ ! -e $tools/javascript-runners/node_modules/.bin/vitest ]]; then
  npm install --silent --prefix "$tools/javascript-runners" \
    tape@5.11.0 mocha@12.0.3 jest@30.5.2 vitest@3.2.7
fi
launcher javascript-runners echo "$tools/javascript-runners/node_modules"
