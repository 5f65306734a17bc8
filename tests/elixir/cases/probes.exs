# Guards what `run` adds: steps in every kind of block, anonymous functions, watches and returned
# failures. A macro that reads its argument finds it as written, and warnings stay as they were.
defmodule Code.Reader do
  defmacro text(code), do: Macro.to_string(code)
end

defmodule Main do
  require Code.Reader

  defmodule Wide do
    defstruct a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: 9, j: 10, z: 0
  end

  def grade(score) do
    bonus = 5
    password = "hunter2"
    spare = 1

    if score + bonus > 90 do
      {:ok, byte_size(password)}
    else
      {:error, :low}
    end
  end

  def sign(n) do
    cond do
      n < 0 ->
        :negative

      n == 0 -> :zero
      true -> :positive
    end
  end

  def chain(map) do
    with {:ok, a} <- Map.fetch(map, :a),
         {:ok, b} <- Map.fetch(map, :b) do
      a + b
    else
      :error -> :missing
    end
  end

  def rounds(count) do
    for n <- 1..count, reduce: 0 do
      sum -> sum + n
    end
  end

  def total(prices) do
    double = fn
      n when n > 1 -> n * 2
      _ -> 0
    end

    prices |> Enum.map(double) |> Enum.filter(&(&1 > 4)) |> Enum.reduce(&Kernel.+(&1, &2))
  end

  def ratio(a, b) do
    gap = a - b
    div(a, gap)
  end

  def outer(a) do
    same = a
    [ratio(a, same)]
  end

  def paired(0), do: 0; def pass(value), do: value
  def quoted, do: {Code.Reader.text(fn x -> if x, do: 1 end), &String.upcase(&1)}
  def paired(n), do: n
  def main do
    IO.inspect({grade(70), grade(99), sign(0), chain(%{a: 1}), rounds(5000), total([1, 3, 4])})
    IO.inspect({quoted(), paired(2)})
    for z <- 1..2, do: pass(struct(Wide, z: z))
    outer(7)
  rescue
    error -> IO.inspect({error, Enum.take(__STACKTRACE__, 3)})
  end
end

Main.main()
# watch: grade:score * 2
# watch: chain:map.b
# expect-run {"fn": "grade", "args": "70", "has": {"e": "{:error, :low}", "xl": "22", "cl": "74", "cs": "1", "w": "140", "steps": ["\"v\":{\"bonus\":\"5\"}", "\"password\":\"<masked>\"", "\"l\":22,\"c\":false"]}}
# expect-run {"fn": "grade", "args": "99", "has": {"e": null, "steps": "\"l\":20,\"c\":true"}}
# expect-run {"fn": "sign", "has": {"steps": ["\"l\":31,\"c\":false", "\"c\":true,\"hits\":{\"27\":1,\"28\":1,\"31\":1}"]}}
# expect-run {"fn": "chain", "has": {"xl": "41", "w": "<raised KeyError", "steps": "\"l\":38,\"v\":{\"a\":\"1\"}"}}
# expect-run {"fn": "rounds", "has": {"steps": ["\"n\":4,", "\"n\":4970,", "\"n\":\"5000\"", "\"47\":5000"]}}
# expect-run {"fn": "double", "parent": "total", "count": 3}
# expect-run {"fn": "filter callback", "args": "8", "result": "true", "has": {"params": "&1"}}
# expect-run {"fn": "reduce callback", "count": 0}
# expect-run {"fn": "ratio", "raised": "ArithmeticError", "has": {"xl": "62", "cl": "67", "lv": "\"gap\":\"0\""}}
# expect-run {"fn": "outer", "raised": "ArithmeticError", "has": {"xl": "67", "lv": null}}
# expect-run {"fn": "pass", "args": ["{z: 2, a: 1", "…(len 11)}"]}
