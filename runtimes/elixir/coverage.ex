defmodule Coverage do
  @moduledoc false
  @compile options
  # What each test ran. A function's tally has its calls, its two counts towards the limits, and
  # then three slots a line: it ran, its condition was true, it was false.

  @counts 3

  @doc "The first slot of a line."
  @spec slot(map, pos_integer) :: pos_integer
  def slot(site, line), do: @counts + 1 + 3 * (line - site.line)

  @doc "Counts a call, and gives its function's tally in that test."
  @spec enter(map, map) :: :atomics.atomics_ref()
  def enter(test, function) do
    tally = tally(test.table, function)
    :atomics.add(tally, 1, 1)
    tally
  end

  defp tally(table, %{ref: ref} = function) do
    :ets.lookup_element(table, ref, 2)
  rescue
    ArgumentError -> new_tally(table, function)
  end

  defp new_tally(table, %{ref: ref, line: line} = function) do
    tally = :atomics.new(slot(function, Map.get(function, :last, line)) + 2, [])

    try do
      :ets.insert_new(table, {ref, tally, line})
      :ets.lookup_element(table, ref, 2)
    rescue
      # The test has just ended.
      ArgumentError -> tally
    end
  end

  @doc "Writes what is new since the last time: of functions called since, or of `:all`."
  @spec flush(map, map, :called | :all) :: term
  def flush(test, sink, extent) do
    rows =
      for {ref, tally, first} <- :ets.tab2list(test.table),
          calls <- [:atomics.exchange(tally, 1, 0)],
          calls > 0 or extent == :all,
          row <- rows(ref, calls, flagged(tally, first)),
          do: row

    opening =
      if test.id, do: ~s({"p":"ran","te":"#{test.id}","fns":[), else: ~S({"p":"ran","fns":[)

    for some <- batches(rows, [], 0),
        do: Sink.record(sink, [opening, Enum.intersperse(some, ?,), "]}\n"])
  end

  defp flagged(tally, first) do
    for at <- 0..(:atomics.info(tally).size - @counts - 1),
        :atomics.exchange(tally, @counts + 1 + at, 0) == 1,
        do: {rem(at, 3), first + div(at, 3)}
  end

  defp rows(_ref, 0, []), do: []

  defp rows(ref, calls, flagged) do
    {some, rest} = Enum.split(flagged, 200)
    lists = for kind <- 0..2, do: [",[", Enum.join(for({^kind, line} <- some, do: line), ","), ?]]
    [[~s(["#{ref}",#{calls}), lists, ?]] | rows(ref, 0, rest)]
  end

  # A row is under 1,700 bytes.
  defp batches([row | rows], batch, bytes) when bytes < 2000,
    do: batches(rows, [row | batch], bytes + 1 + :erlang.iolist_size(row))

  defp batches([], [], _bytes), do: []
  defp batches(rows, batch, _bytes), do: [batch | batches(rows, [], 0)]
end
