defmodule Tests do
  @moduledoc false
  @compile options
  # Follows ExUnit without changing its configuration or its output. The virtual machine tells us
  # of each call of its event manager. A process belongs to the test that its ancestor, the runner
  # of a test module, has in its dictionary.

  @shared shared
  @name :"#{shared}_tests"
  @format format
  @suite_calls format[:SUITE_CALLS]
  @events ExUnit.EventManager

  @doc "Starts following. `folder` has the variables, for a process that was given none."
  @spec start(binary) :: term
  def start(folder) do
    ask(fn ->
      if :ets.whereis(@name) == :undefined, do: set_up(folder)

      with {:module, _} <- :code.ensure_loaded(@events) do
        for event <- [:test_started, :test_finished],
            do: :erlang.trace_pattern({@events, event, 2}, true, meta: self())
      end
    end)
  end

  defp set_up(folder) do
    Frame.keep(:quiet)
    :ets.new(@name, [:named_table, :public])
    outside = %{id: nil, scope: :outside, own?: false, table: :ets.new(@name, [:public])}
    :persistent_term.put(@name, outside)
    {:ok, text} = :file.read_file(:filename.join(folder, "variables"))

    pairs =
      for line <- String.split(text, <<0>>, trim: true), do: String.split(line, "=", parts: 2)

    variables = Map.new(pairs, fn [name, value] -> {name, native(value)} end)
    # A child that keeps the trace's path has chosen its own limits.
    given? = Platform.variable(@format[:TRACE_VARIABLE]) != []
    :persistent_term.put({@shared, :variables}, if(given?, do: %{}, else: variables))
    Process.put(:root, List.to_string(variables["ROOT"]))
    focus(Platform.variable(@format[:FOCUS_VARIABLE]))
    Platform.at_exit(&finish/0)
  end

  defp native(text), do: :unicode.characters_to_list(text, :file.native_name_encoding())

  defp focus(file) do
    with {:ok, text} <- :file.read_file(file) do
      names = String.split(text, "\n", trim: true)
      Process.put(:focus, names)

      ids =
        for name <- names,
            [_, test, module] <- [Regex.run(~r/^(.{1,255}) \(([^()]+)\)$/u, name)],
            do: {Module.concat([module]), String.to_atom(test)}

      if Platform.variable(@format[:FOCUS_ONLY_VARIABLE]) == ~c"1" and
           length(ids) == length(names),
         do: Application.put_env(:ex_unit, :only_test_ids, MapSet.new(ids), persistent: true)
    end
  end

  defp ask(work), do: Platform.ask(@name, &serve/0, work)

  # A test that hangs never ends, so what has run is also written whenever all is quiet.
  defp serve do
    receive do
      {:trace_ts, runner, :call, {@events, event, [_, test]}, _} ->
        safely(fn -> told(event, runner, test) end)

      message ->
        Platform.answer(message)
    after
      1000 -> safely(&flush_all/0)
    end

    serve()
  end

  defp safely(work) do
    work.()
  catch
    _class, _reason -> nil
  end

  defp finish do
    delivered = :erlang.trace_delivered(:all)
    receive do: ({:trace_delivered, :all, ^delivered} -> ask(&flush_all/0))
  end

  defp flush_all do
    running = for [test] <- :ets.match(@name, {{:test, :_, :_}, :"$1"}), test.id, do: test
    for test <- [outside() | running], do: Coverage.flush(test, Sink.get(), :all)
  end

  defp told(_event, _runner, %{state: {:excluded, _}}), do: nil
  defp told(:test_started, runner, test), do: begin(runner, test)

  defp told(:test_finished, runner, test) do
    %{id: id} = ours = begin(runner, test)
    sink = Sink.get()
    :ets.insert(@name, {{:test, runner, test.name}, outside()})
    for key <- [:alone, {:now, runner}], do: :ets.delete_object(@name, {key, ours})
    {outcome, failures} = outcome(test.state)

    for record <- Failures.records(failures, id, test, Process.get(:root), sink.style),
        do: Sink.record(sink, record)

    Coverage.flush(ours, sink, :all)
    :ets.delete(ours.table)
    Sink.record(sink, ~s({"p":"end","te":"#{id}","outcome":"#{outcome}"}\n))
  end

  defp outcome(nil), do: {"passed", []}
  defp outcome({:failed, failures}), do: {"failed", failures}
  defp outcome({:invalid, %{state: {:failed, failures}}}), do: {"failed", failures}
  defp outcome(_skipped), do: {"skipped", []}

  defp scope(name, id) do
    [_tag, number] = String.split(id, "-")

    cond do
      focus = Process.get(:focus) -> if name in focus, do: :focus, else: :aside
      String.to_integer(number) > @suite_calls -> :late
      true -> :test
    end
  end

  defp begin(runner, test) do
    with nil <- lookup({:test, runner, test.name}) do
      sink = Sink.get()
      Coverage.flush(outside(), sink, :called)
      name = String.replace("#{test.name} (#{inspect(test.module)})", ["\r", "\n"], " ")
      id = Sink.id(sink)
      ours = %{id: id, scope: scope(name, id), own?: false, table: :ets.new(@name, [:public])}
      file = Path.relative_to(test.tags.file, Process.get(:root))
      {_, [name, file]} = Text.fit([name, file], 3500)

      Sink.record(
        sink,
        ~s({"p":"test","id":"#{ours.id}","name":"#{name}","file":"#{file}","line":#{test.tags.line}}\n)
      )

      :ets.insert(@name, {{:test, runner, test.name}, ours})
      :ets.insert(@name, {{:now, runner}, ours})
      if test.tags[:async] == false, do: :ets.insert(@name, {:alone, ours})
      ours
    end
  end

  @doc """
  The test that the calling process works for. One that no test started works for a test that runs
  alone. `own?` tells that the process will serve no other.
  """
  @spec current() :: map
  def current do
    case :erlang.whereis(ExUnit.Server) != :undefined and lineage(self(), 50) do
      false ->
        outside()

      {runner, :shared} when runner != nil ->
        lookup({:now, runner}) || outside()

      {_runner, %{table: table} = test} ->
        if :ets.info(table, :size) == :undefined, do: alone(), else: %{test | own?: true}

      _unrelated ->
        alone()
    end
  catch
    _class, _reason -> outside()
  end

  defp alone, do: lookup(:alone) || outside()
  defp outside, do: :persistent_term.get(@name)

  defp lookup(key), do: with([{_, value}] <- :ets.lookup(@name, key), do: value, else: (_ -> nil))

  defp running(runner) do
    with {:dictionary, entries} <- Process.info(runner, :dictionary),
         {_, %{__struct__: ExUnit.Test} = test} <- List.keyfind(entries, ExUnit.Runner, 0) do
      lookup({:test, runner, test.name}) || ask(fn -> begin(runner, test) end) || outside()
    else
      _setting_up -> outside()
    end
  end

  # The runner above a process, and the test that started it or else `:shared`.
  defp lineage(pid, hops) when is_pid(pid) and node(pid) == node() and hops > 0 do
    with nil <- lookup(pid) do
      found = search(pid, hops)
      :ets.insert(@name, {pid, found})
      found
    end
  end

  defp lineage(_none, _hops), do: {nil, :shared}

  defp search(pid, hops) do
    case Process.info(pid, [:dictionary, :parent]) do
      [dictionary: entries, parent: parent] ->
        {_, callers} = List.keyfind(entries, :"$callers", 0, {nil, []})

        case List.keymember?(entries, ExUnit.Runner, 0) ||
               lineage(List.first(callers, parent), hops - 1) do
          true -> {pid, :runner}
          {runner, :runner} -> {runner, started_by(pid, runner)}
          inherited -> inherited
        end

      nil ->
        {nil, :shared}
    end
  rescue
    # Before Erlang 25 a process does not know its parent.
    ArgumentError -> {nil, :shared}
  end

  # The process of `setup_all` runs before any test does, and then watches the runner.
  defp started_by(pid, runner) do
    test = running(runner)

    if test.id == nil or Process.info(pid, :monitors) == {:monitors, [process: runner]},
      do: :shared,
      else: test
  end
end
