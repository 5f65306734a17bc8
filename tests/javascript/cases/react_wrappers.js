// A function takes the name of what `memo`, `forwardRef` or `useCallback` makes of it.
const React = { memo: (view) => view, forwardRef: (view) => view, useCallback: (run) => run };
const { memo, useCallback } = React;
const Button = memo(React.forwardRef((label) => {
  const press = useCallback(() => label, []);
  return press();
}), () => true);
const Other = memo(function Own() { return 1; });
console.log(Button("ok"), Other(), JSON.stringify(Button.name));
// expect {"fn": "press", "result": "ok", "parent": "Button"}
// expect {"fn": "Own", "count": 1}
