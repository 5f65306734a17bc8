defmodule Calls do
  @moduledoc false
  @compile options
  # A `try` round every body would end tail calls. So only the first call of a chain of tail calls
  # has one, and it writes the outcome of them all. A call that finds the stack exactly as high as
  # the newest open call left it was reached by tail calls alone, and joins that chain.

  import Frame

  # Calls of one chain that wait for its outcome. Later ones end as they hand over.
  @waiting 100
  # What a record has left for values, once its keys, ids and times are in.
  @room format[:RECORD_BYTES] - 350

  @doc "Runs the body of a wrapped clause."
  @spec call({atom, tuple, map}, [term], function, list) :: term
  def call({key, mfa, site}, values, body, watches) do
    with %{sink: sink} = function <- :persistent_term.get(key, nil) || Sink.describe(site),
         true <- Sink.recording?(sink) do
      {:name, closure} = :erlang.fun_info(body, :name)
      call = frame(function: function, mfa: mfa, closure: closure, values: values, flow: watches)
      step(call, body, false)
    else
      _off -> body.(nil)
    end
  end

  # Both measurements are made here, so that the size of this function's own frame cancels out.
  defp step(call, body, guarded?) do
    {:stack_size, height} = :erlang.process_info(self(), :stack_size)

    case open() do
      :quiet ->
        body.(nil)

      calls ->
        case drop_above(calls, height) do
          [frame(height: ^height, place: place) | _] = calls when place <= @waiting ->
            enter(frame(call, height: height, place: place + 1), body, calls)

          [frame(height: ^height, place: place) = folded | calls] ->
            close([folded], :handed_over, :erlang.monotonic_time(), Hooks.position())
            Hooks.resume(Hooks.called_from(folded), :returned)
            enter(frame(call, height: height, place: place), body, calls)

          calls when guarded? ->
            enter(frame(call, height: height, place: 1), body, calls)

          live ->
            if live !== calls, do: keep(live)
            ouroboros_guard(call, body, height, if(live != [], do: Hooks.position()))
        end
    end
  end

  # Stack traces know this function by its name.
  defp ouroboros_guard(call, body, height, position) do
    step(call, body, true)
  catch
    class, reason ->
      ended = :erlang.monotonic_time()
      calls = open()
      stack = plain_stack(__STACKTRACE__, calls)
      {chain, calls} = split(if(Hooks.wanted?(calls), do: reveal(calls), else: calls), height, [])
      keep(calls)
      close(chain, {:raised, class, reason, stack}, ended, Hooks.position())
      Hooks.resume(position, :raised)
      :erlang.raise(class, reason, stack)
  else
    result ->
      {chain, calls} = split(open(), height, [])
      keep(calls)

      if Enum.any?(chain, &frame(&1, :id)),
        do: close(chain, {:returned, result}, :erlang.monotonic_time(), Hooks.position())

      Hooks.resume(position, :returned)
      result
  end

  # Hibernation throws the stack away, and the calls on it never return.
  defp drop_above([frame(height: top) | calls], height) when top > height,
    do: drop_above(calls, height)

  defp drop_above(calls, _height), do: calls

  defp split([frame(height: top) = call | calls], height, chain) when top > height,
    do: split(calls, height, [call | chain])

  defp split(calls, _height, chain), do: {:lists.reverse(chain), calls}

  defp enter(call, body, calls) do
    case Hooks.enter(call, calls) do
      {true, call, flags, calls} ->
        calls = reveal(calls)
        call = write_entry(call, calls, :os.system_time(:microsecond), false)
        keep([frame(call, started: :erlang.monotonic_time()) | calls])
        body.(flags)

      {false, call, flags, calls} ->
        calls = if Sink.count(frame(call, :function)), do: reveal(calls), else: calls
        keep([frame(call, started: :erlang.monotonic_time()) | calls])
        body.(flags)
    end
  end

  # Writes the entries of calls that were only counted, oldest first.
  defp reveal([frame(id: nil, started: started) = call | calls]) do
    calls = reveal(calls)
    age = :erlang.convert_time_unit(:erlang.monotonic_time() - started, :native, :microsecond)
    [write_entry(call, calls, :os.system_time(:microsecond) - age, true) | calls]
  end

  defp reveal(calls), do: calls

  defp write_entry(frame(function: function, values: values) = call, calls, time, late?) do
    %{name: name, ref: ref, masks: masks, sink: sink} = function
    room = @room - byte_size(name) - 7 * length(values)
    {shown, escaped} = Text.fit(Values.arguments(values, masks, sink.style), room)
    id = Sink.id(sink)

    written? =
      Sink.record(sink, [
        [~S({"p":"in","t":"), Platform.time(time, sink.day), ~S(","id":"), id],
        with(
          [frame(id: parent) | _] when is_binary(parent) <- calls,
          do: [~S(","pa":"), parent],
          else: (_ -> [])
        ),
        [~S(","th":"), sink.process, Platform.thread(), ~S(","fn":"), name, ~S(","f":"), ref],
        [~S(","a":"), :lists.join(", ", escaped), ~S(","k":""), lengths(shown)],
        Hooks.entry_keys(call, late?, room - :erlang.iolist_size(escaped)),
        if(late?, do: ~s(,"late":true}\n), else: "}\n")
      ])

    frame(call, id: if(written? == false, do: :off, else: id), values: nil)
  end

  defp lengths([_, _ | _] = shown),
    do: [~S(,"al":[), :lists.join(?,, :lists.map(&Integer.to_string(Text.size(&1)), shown)), ?]]

  defp lengths(_one_or_none), do: []

  # A chain's outcome is rendered once. Each call left by the line that made the next.
  defp close(chain, outcome, ended, position, shown \\ nil)
  defp close([], _outcome, _ended, _position, _shown), do: :ok

  defp close([frame(id: id) = call | chain], outcome, ended, position, shown)
       when is_binary(id) do
    frame(function: %{name: name, sink: sink, minimal?: minimal?}, started: started) = call
    text = if minimal?, do: bare(outcome), else: shown || outcome(outcome, sink.style)
    nanoseconds = :erlang.convert_time_unit(ended - started, :native, :nanosecond)
    room = @room - byte_size(name) - :erlang.iolist_size(text)

    Sink.write(sink, [
      [~S({"p":"out","id":"), id, ~S(","fn":"), name, text, ~S(","d":), seconds(nanoseconds)],
      [Hooks.leave(call, outcome, position, room), "}\n"]
    ])

    close(chain, outcome, ended, Hooks.called_from(call), if(minimal?, do: shown, else: text))
  end

  defp close([unwritten | chain], outcome, ended, _position, shown),
    do: close(chain, outcome, ended, Hooks.called_from(unwritten), shown)

  defp seconds(nanoseconds) do
    <<?1, fraction::binary>> = Integer.to_string(1_000_000_000 + rem(nanoseconds, 1_000_000_000))
    [Integer.to_string(div(nanoseconds, 1_000_000_000)), ?. | fraction]
  end

  defp bare({:raised, class, reason, stack}),
    do: [~S(","x":") | Text.json(Errors.type(class, reason, stack), 600)]

  defp bare(_outcome), do: ~S(","r":")

  defp outcome(:handed_over, _style), do: ~S(","r":"<tail call>)

  defp outcome({:returned, result}, style),
    do: [~S(","r":") | Text.json(Values.show(result, style), @room - 700)]

  defp outcome({:raised, class, reason, stack}, style) do
    message = quietly(fn -> Errors.message(class, reason, stack, style) end)
    [~S(","x":") | Text.json(Errors.type(class, reason, stack) <> ": " <> message, @room - 700)]
  end

  # The stack trace of the plain program: no frames of ours, and bodies under their functions' names.
  # A test's block is the one body that its function does not reach by a tail call.
  defp plain_stack(
         [{_, :ouroboros_guard, _, _}, {module, name, arity, _} | stack],
         [frame(function: %{block: :test}, mfa: {module, name, arity}) | _] = calls
       ),
       do: plain_stack(stack, below_chain(calls))

  defp plain_stack([{_, :ouroboros_guard, _, _} | stack], calls),
    do: plain_stack(stack, below_chain(calls))

  defp plain_stack(
         [{module, closure, _, place} | stack],
         [frame(closure: closure, mfa: {module, name, arity}) | _] = calls
       ),
       do: [{module, name || closure, arity, place} | plain_stack(stack, calls)]

  defp plain_stack([entry | stack], calls), do: [entry | plain_stack(stack, calls)]
  defp plain_stack([], _calls), do: []

  defp below_chain([frame(height: height) | _] = calls), do: drop_above(calls, height - 1)
  defp below_chain([]), do: []
end
