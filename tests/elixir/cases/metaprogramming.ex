# Guards definitions that are made or changed at compile time: unquote fragments, overridden
# functions, operators, a `def` of the program's own, and imports, which must stay as they were.
# flags: --warnings-as-errors
defmodule Loud do
  import Kernel, except: [def: 2]

  defmacro def(head, do: body) do
    quote do: Kernel.def(unquote(head), do: {:loud, unquote(body)})
  end
end

defmodule Shout do
  import Kernel, except: [def: 2]
  import Loud
  def say(word), do: twice(word)
  defp twice(word), do: word <> word
end

defprotocol Named do
  def name(thing)
end

defimpl Named, for: [Integer, Atom] do
  def name(thing), do: "#{inspect(@for)} #{thing}"
end

defmodule Main do
  import Kernel, except: [inspect: 1, +: 2]

  for {name, number} <- [one: 101, two: 202] do
    def unquote(name)(), do: unquote(number)
    def lookup(unquote(name)), do: unquote(number)
  end

  def lookup(_other), do: nil

  arguments = Macro.generate_arguments(2, __MODULE__)
  def spliced(unquote_splicing(arguments)), do: unquote(arguments)
  def unquote(quote(do: whole(n) when n > 0)), unquote(quote(do: [do: n * 2]))

  if System.otp_release() > "1" do
    def branch, do: :taken
  else
    def branch, do: :other
  end

  def layered(n), do: [:inner, n]
  defoverridable layered: 1
  def layered(n), do: [:outer | super(n)]

  def left + right, do: Kernel.+(left, right) * 1000
  defp inspect(term), do: {:mine, term}
  def(bracketed(a), do: a); def same_line(b), do: b
  def picked(n), do: case(n, do: unquote(quote(do: (1 -> :first))))
  def bound([_ | _], seen), do: {binding(), seen}
  def template, do: quote(do: def(kept(x), do: x))

  def main do
    IO.inspect({one(), two(), lookup(:two), lookup(:six), spliced(31, 32), whole(21), branch()})
    IO.inspect({layered(5), 3 + 4, inspect(8), bracketed(71), same_line(72), bound([1], 2)})
    IO.inspect(picked(1))
    IO.inspect({Shout.say("ha"), Named.name(9), Named.name(:nine), template()})
    IO.inspect({__ENV__.macros[Kernel] |> Enum.sort(), __ENV__.macros |> Keyword.keys()})
  end
end
# expect {"fn": "one", "result": "101", "count": 1}
# expect {"fn": "two", "result": "202", "count": 1}
# expect {"fn": "lookup", "args": ":two", "result": "202"}
# expect {"fn": "lookup", "args": ":six", "result": "nil"}
# expect {"fn": "spliced", "args": "31, 32", "result": "[31, 32]"}
# expect {"fn": "whole", "args": "21", "result": "42"}
# expect {"fn": "branch", "result": ":taken", "count": 1}
# expect {"fn": "layered", "result": "[:inner, 5]", "parent": "layered", "count": 1}
# expect {"fn": "+", "args": "3, 4", "result": "7000"}
# expect {"fn": "same_line", "args": "72"}
# expect {"fn": "twice", "result": "haha", "parent": "say"}
# expect {"fn": "name", "count": 2}
