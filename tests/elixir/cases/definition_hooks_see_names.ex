# Contract libraries read parameter names in an `@on_definition` hook. They must find the user's
# names where they were written, and none of ours.
# flags: --warnings-as-errors
defmodule Names do
  def __on_definition__(env, _kind, name, patterns, _guards, _body),
    do: Module.put_attribute(env.module, :names, {name, Enum.map(patterns, &outermost/1)})

  defp outermost({:=, _, sides}), do: Enum.find_value(sides, &variable/1)
  defp outermost(pattern), do: variable(pattern)

  defp variable({name, _, context}) when is_atom(context), do: name
  defp variable(_other), do: nil
end

defmodule Main do
  Module.register_attribute(__MODULE__, :names, accumulate: true)
  @on_definition Names

  def find({:id, id}, %{} = _left, _right = [_], _unused), do: id
  def find(key, _, 1, [] = []), do: key

  def main, do: IO.inspect({@names, find({:id, 7}, %{}, [2], 3), find(:k, 0, 1, [])})
end
# expect {"fn": "find", "args": "{:id, 7}, %{}, [2], 3", "result": "7"}
# expect {"fn": "find", "args": ":k, 0, 1, []", "result": ":k"}
