defmodule Hooks do
  @moduledoc false
  @compile options
  # What `run` adds to a call: its test, its limit, the line that it is at, and its watches.

  import Frame
  require Record

  @position :"#{shared}_position"
  @shallow format[:SHALLOW_DEPTH]
  @masked format[:MASKED_MARKER]
  @not_captured format[:NOT_CAPTURED_MARKER]

  # `from` and `step` are the caller's line and step. `steps` belongs to `Lines`.
  Record.defrecordp(:flow, [:test, :depth, :from, :step, :watches, :steps])

  @typedoc "A statement's line, and the names and values of the locals before it."
  @type position :: {pos_integer, [atom], [term]} | nil

  defdelegate body(helper, site, mfa, values, body, meta), to: Probes

  @doc "Whether a call is within its limit, the call, where it flags statements, and its callers."
  @spec enter(tuple, [tuple]) :: {boolean, tuple, term, [tuple]}
  def enter(frame(function: function, values: values, flow: watches) = call, calls) do
    position = :erlang.erase(@position)

    flow =
      case calls do
        [frame(flow: flow(test: test, depth: depth, steps: steps)) | _] ->
          from = with {line, _, _} <- position, do: line, else: (_ -> nil)
          # A process that outlives one test may serve the next, inside the same call.
          test = if test.own?, do: test, else: Tests.current()
          flow(test: test, depth: depth + 1, from: from, step: steps && steps.n)

        [] ->
          flow(test: Tests.current(), depth: if(function[:block], do: 1, else: 2))
      end

    flow(test: test, depth: depth) = flow
    tally = Coverage.enter(test, function)
    lines? = match?(%{flow: :lines}, function)

    within? =
      within?(function, test.scope, tally, if(lines? or watches != [], do: 0, else: depth))

    steps = if within? and lines? and test.scope != :aside, do: Lines.new(function.params, values)

    {within?, frame(call, flow: flow(flow, watches: watches, steps: steps)), tally,
     handed_over(call, calls)}
  end

  # A caller that made a tail call takes no more steps, and must not keep its locals while it waits.
  defp handed_over(frame(place: place), [
         frame(id: id, flow: flow(steps: %{} = steps) = flow) = caller | calls
       ])
       when place > 1 and is_binary(id) do
    Lines.finish(steps, id, frame(caller, :function).sink)
    [frame(caller, flow: flow(flow, steps: nil)) | calls]
  end

  defp handed_over(_call, calls), do: calls

  defp within?(%{sink: sink, counters: counters}, scope, tally, depth) do
    cond do
      scope == :outside ->
        below?(counters, 2, sink.max_calls)

      scope == :aside ->
        below?(counters, 3, sink.test_calls || sink.max_calls)

      scope == :focus or sink.test_calls == nil ->
        below?(tally, 2, sink.max_calls)

      depth < @shallow or (depth == @shallow and scope != :late) ->
        below?(tally, 2, sink.max_calls)

      depth > @shallow and scope == :late ->
        below?(counters, 3, sink.test_calls)

      true ->
        below?(tally, 3, sink.test_calls)
    end
  end

  defp below?(counters, slot, limit),
    do: limit == 0 or :atomics.add_get(counters, slot, 1) <= limit

  @doc "The further keys of an `in` record."
  @spec entry_keys(tuple, boolean, integer) :: iodata
  def entry_keys(frame(flow: flow(test: test, from: from, step: step)) = call, late?, room) do
    [
      if(test.id, do: [~S(,"te":"), test.id, ?"], else: []),
      number(~S(,"cl":), from),
      number(~S(,"cs":), step),
      if(late?, do: [], else: watched(call, room))
    ]
  end

  @doc "Ends the call's steps, and gives the further keys of its `out` record."
  @spec leave(tuple, term, position, integer) :: iodata
  def leave(
        frame(id: id, function: function, flow: flow(steps: steps)) = call,
        outcome,
        position,
        room
      ) do
    if steps, do: Lines.finish(steps, id, function.sink)
    {line, names, values} = position || {nil, [], []}
    watched = watched(call, room)
    room = room - :erlang.iolist_size(watched)
    style = function.sink.style

    detail =
      case function[:state] && outcome do
        {:returned, result} when tuple_size(result) > 1 and elem(result, 0) == :error ->
          [~S(,"e":"), Text.json(Values.show(result, style), room), ?"]

        {:raised, _, _, _} ->
          Text.object("lv", Values.named(Enum.zip(names, values), style), room)

        _other ->
          []
      end

    [number(~S(,"xl":), line), detail, watched]
  end

  defp number(_key, nil), do: []
  defp number(key, number), do: [key | Integer.to_string(number)]

  defp watched(frame(flow: flow(watches: [])), _room), do: []

  defp watched(frame(function: %{sink: %{style: style}}, flow: flow(watches: watches)), room) do
    shown = for {text, read} <- watches, do: {text, quietly(fn -> watch(text, read, style) end)}
    Text.object("w", shown, room)
  end

  defp watch(_text, nil, _style), do: @not_captured

  defp watch(text, read, style) do
    if Secrets.named?(style.secrets, text), do: @masked, else: Values.show(read.(), style)
  catch
    class, reason ->
      type = Errors.type(class, reason, __STACKTRACE__)
      "<raised #{type}: #{Errors.message(class, reason, __STACKTRACE__, style)}>"
  end

  @doc "Whether counted calls are written when they raise."
  @spec wanted?([tuple]) :: boolean
  def wanted?(calls), do: not match?([frame(flow: flow(test: %{scope: :aside})) | _], calls)

  @doc "Where the newest call is."
  @spec position() :: position
  def position, do: with(:undefined <- :erlang.get(@position), do: nil)

  @doc "Where a call's caller was."
  @spec called_from(tuple) :: position
  def called_from(frame(flow: flow(from: line))), do: line && {line, [], []}

  @doc "Goes back to a caller. An exception that reaches it did not begin there, so it shows no locals."
  @spec resume(position, :returned | :raised) :: term
  def resume(nil, _outcome), do: :erlang.erase(@position)
  def resume({line, _, _}, :raised), do: :erlang.put(@position, {line, [], []})
  def resume(position, :returned), do: :erlang.put(@position, position)

  @doc "The probe before a statement."
  @spec flag(term, pos_integer, position) :: term
  def flag(nil, _slot, _position), do: nil

  def flag(tally, slot, position) do
    :atomics.put(tally, slot, 1)
    :erlang.put(@position, position)
  end

  @doc "The same in a function that records lines."
  @spec step(term, pos_integer, position) :: term
  def step(tally, slot, position) do
    flag(tally, slot, position)
    update_steps(tally, &Lines.step(&1, position, &2, &3))
  end

  @doc "The probe round a condition. The two slots after its line's are for true and false."
  @spec branch(term, pos_integer, boolean, value) :: value when value: term
  def branch(tally, slot, lines?, value) do
    if tally, do: :atomics.put(tally, if(value, do: slot + 1, else: slot + 2), 1)
    if lines?, do: update_steps(tally, fn steps, _id, _sink -> %{steps | went: !!value} end)
    value
  end

  defp update_steps(tally, change) do
    with true <- tally != nil,
         [frame(id: id, flow: flow(steps: %{} = steps) = flow) = call | calls] when is_binary(id) <-
           open() do
      steps = change.(steps, id, frame(call, :function).sink)
      keep([frame(call, flow: flow(flow, steps: steps)) | calls])
    end
  end
end
