defmodule Lines do
  @moduledoc false
  @compile options
  # The steps of one call. Values cannot change, so those of a held step are rendered only if it is kept.

  @repeats format[:STEP_REPEATS]
  @held format[:HELD_STEPS]
  @room format[:RECORD_BYTES] - 200

  @doc "Before the first step. The arguments are known from the entry."
  @spec new([String.t()], [term]) :: map
  def new(params, values) do
    known = Map.new(Enum.zip(Enum.map(params, &String.to_atom/1), values))

    %{
      n: 0,
      line: nil,
      went: nil,
      known: known,
      moves: %{},
      hits: %{},
      held: :queue.new(),
      holds: 0
    }
  end

  @doc "Writes a step, or holds it back if its move is a familiar one."
  @spec step(map, tuple, binary, map) :: map
  def step(steps, {line, names, values}, id, sink) do
    changed =
      for {name, value} <- :lists.zip(names, values),
          not match?(%{^name => ^value}, steps.known),
          into: %{},
          do: {name, value}

    step = {steps.n + 1, line, steps.went, changed}
    move = {steps.line, steps.went, line}
    made = Map.get(steps.moves, move, 0)
    hits = Map.update(steps.hits, line, 1, &(&1 + 1))
    known = Map.merge(steps.known, changed)
    held = :queue.in(step, steps.held)
    steps = %{steps | n: steps.n + 1, line: line, went: nil, known: known, hits: hits, held: held}

    cond do
      made < @repeats -> flush(%{steps | moves: Map.put(steps.moves, move, made + 1)}, id, sink)
      steps.holds < @held -> %{steps | holds: steps.holds + 1}
      true -> %{steps | held: drop_oldest(held)}
    end
  end

  defp drop_oldest(held) do
    {{:value, {_, _, _, dropped}}, held} = :queue.out(held)
    {{:value, {n, line, went, changed}}, held} = :queue.out(held)
    :queue.in_r({n, line, went, Map.merge(dropped, changed)}, held)
  end

  defp flush(steps, id, sink) do
    for {n, line, went, changed} <- :queue.to_list(steps.held) do
      locals = Text.object("v", Values.named(changed, sink.style), @room)
      write(sink, id, n, [~s(,"l":#{line}), went(went), locals])
    end

    %{steps | held: :queue.new(), holds: 0}
  end

  @doc "Writes what was held, and the steps at each line."
  @spec finish(map, binary, map) :: term
  def finish(steps, id, sink) do
    flush(steps, id, sink)

    for {hits, at} <- steps.hits |> Enum.sort() |> Enum.chunk_every(150) |> Enum.with_index() do
      hits = Enum.map_join(hits, ",", fn {line, count} -> ~s("#{line}":#{count}) end)
      write(sink, id, steps.n + 1, [went(if(at == 0, do: steps.went)), ~s(,"hits":{#{hits}})])
    end
  end

  defp went(nil), do: []
  defp went(went), do: ~s(,"c":#{went})

  defp write(sink, id, n, keys),
    do: Sink.record(sink, [~s({"p":"line","id":"#{id}","n":#{n}), keys, "}\n"])
end
