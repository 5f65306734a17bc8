defmodule Sink do
  @moduledoc false
  @compile options
  # The trace file. One unlinked process keeps it open. A record is in it before the program goes on.

  @shared shared
  @format format
  @look_every format[:SIZE_CHECK_BYTES]
  @count_every format[:COUNT_INTERVAL]
  @thinning format[:THINNING]

  # The slots of `meters`, and the values of the last.
  @ids 1
  @bytes 2
  @state 3
  @recording 0
  @full 1
  @broken 2

  @doc "The file and the settings, or `nil` if they cannot be had."
  @spec get() :: map | nil
  def get do
    :persistent_term.get(@shared, nil) ||
      alone(fn -> :persistent_term.get(@shared, nil) || open() end)
  end

  @doc "Whether new calls are written."
  @spec recording?(map) :: boolean
  def recording?(%{meters: meters}), do: :atomics.get(meters, @state) == @recording

  @doc "A new id."
  @spec id(map) :: binary
  def id(%{tag: tag, meters: meters}),
    do: :erlang.list_to_binary([tag, ?- | Integer.to_string(:atomics.add_get(meters, @ids, 1))])

  @doc "Appends a record, unless recording has stopped."
  @spec record(map, iodata) :: term
  def record(sink, record), do: recording?(sink) and write(sink, record)

  @doc "Appends a record, even past the size limit."
  @spec write(map, iodata) :: term
  def write(%{meters: meters} = sink, record) do
    line = :erlang.iolist_to_binary(record)

    cond do
      :atomics.get(meters, @state) == @broken ->
        nil

      not append(sink, line) ->
        :atomics.put(meters, @state, @broken)

      rem(:atomics.add_get(meters, @bytes, byte_size(line)), @look_every) < byte_size(line) ->
        look(sink)

      true ->
        nil
    end
  end

  # A raw file answers to its owner, but only by a check of this field, and a message to the owner
  # costs as much as the write. It refuses two writes at once; the loser queues at the owner.
  defp append(%{file: {:file_descriptor, :prim_file, %{owner: _} = data} = file}, line) do
    case :prim_file.write({:file_descriptor, :prim_file, %{data | owner: self()}}, line) do
      :ok -> true
      {:error, :einval} -> alone(fn -> insist(file, line, 0) end) == true
      _failed -> false
    end
  end

  defp append(%{file: file}, line), do: alone(fn -> insist(file, line, 0) end) == true

  defp insist(file, line, tries) do
    case :file.write(file, line) do
      {:error, :einval} when tries < 10_000 ->
        if tries > 100, do: Process.sleep(1)
        insist(file, line, tries + 1)

      result ->
        result == :ok
    end
  end

  defp look(%{max_bytes: limit} = sink) do
    with {:ok, info} when limit > 0 and elem(info, 1) >= limit <-
           :file.read_file_info(sink.path, [:raw]),
         :ok <- :atomics.compare_exchange(sink.meters, @state, @recording, @full),
         do: write(sink, ~s({"p":"limit","pr":"#{sink.tag}","bytes":#{limit}}\n))
  end

  defp alone(work) do
    if :erlang.whereis(@shared) == self(),
      do: work.(),
      else: Platform.ask(@shared, &serve/0, work)
  end

  defp serve do
    receive do: (message -> Platform.answer(message))
    serve()
  end

  defp open do
    :ets.new(@shared, [:named_table, :public])
    :rand.seed(:exsss, {:os.system_time(), String.to_integer(System.pid()), 0})

    name =
      with [] <- Platform.variable(@format[:TRACE_VARIABLE]),
           do: to_charlist(@format[:TRACE_NAME])

    # The launcher is a shell script, so PWD is where the program started, whatever `File.cd` did.
    path = :filename.absname(:filename.join(:os.getenv(~c"PWD", ~c"."), name))
    largest = @format[:LARGEST_VALUE_CHARACTERS]
    limit = Platform.number(@format[:VALUE_LIMIT_VARIABLE], @format[:VALUE_CHARACTERS])

    # Opening a pipe would block this process, and every caller with it.
    pipe? = match?({:ok, info} when elem(info, 2) == :other, :file.read_file_info(path, [:raw]))
    {status, file} = if pipe?, do: {:error, nil}, else: :file.open(path, [:append, :raw, :binary])

    sink = %{
      file: file,
      path: path,
      tag: String.downcase(Integer.to_string(:rand.uniform(Integer.pow(36, 10)), 36)),
      process: System.pid() <> ".",
      day: Platform.day(:os.system_time(:microsecond)),
      meters: :atomics.new(@state, []),
      max_calls: Platform.number(@format[:MAX_CALLS_VARIABLE], 0),
      test_calls: Platform.number(@format[:TEST_CALLS_VARIABLE], nil),
      max_bytes: Platform.number(@format[:MAX_BYTES_VARIABLE], @format[:TRACE_BYTES]),
      style: %{
        limit: if(limit == 0, do: largest, else: min(limit, largest)),
        items: @format[:ITEMS_PER_LEVEL],
        secrets: Secrets.from(List.to_string(Platform.variable(@format[:SECRETS_VARIABLE])))
      }
    }

    if status == :ok, do: look(sink), else: :atomics.put(sink.meters, @state, @broken)
    :persistent_term.put(@shared, sink)
    sink
  end

  @doc """
  What the calls of a clause need, kept under its key. The slots of `counters` hold the calls past
  the limit, those outside tests, and those in tests that are out of focus.
  """
  @spec describe(map) :: map | nil
  def describe(%{key: key, ref: ref} = site) do
    with %{} = sink <- get() do
      alone(fn ->
        with nil <- :persistent_term.get(key, nil) do
          name = Text.json(site.name, 600)

          if :ets.insert_new(@shared, {{:function, ref}, name, :atomics.new(3, [])}),
            do: introduce(sink, site, name)

          for {name, line, why} <- site[:gaps] || [], do: gap(sink, site.file, name, line, why)
          counters = :ets.lookup_element(@shared, {:function, ref}, 3)
          masks = Secrets.masks(sink.style.secrets, site.bound)
          function = Map.merge(site, %{name: name, sink: sink, masks: masks, counters: counters})
          :persistent_term.put(key, function)
          function
        end
      end)
    end
  end

  defp introduce(sink, site, name) do
    {_, params} = Text.fit(site.params, 2000 - 3 * length(site.params))

    record(sink, [
      ~s({"p":"fn","f":"#{site.ref}","fn":"#{name}","file":"#{Text.json(site.file, 1200)}",),
      ~s("line":#{site.line},"params":[#{Enum.map_join(params, ",", &~s("#{&1}"))}]),
      if(site.minimal?, do: ~s(,"min":true}\n), else: "}\n")
    ])
  end

  defp gap(sink, file, name, line, why) do
    {_, [file, name, why]} = Text.fit([file, name, why], 3000)
    record(sink, ~s({"p":"gap","fn":"#{name}","file":"#{file}","line":#{line},"why":"#{why}"}\n))
  end

  @doc "Counts a call past its limit, and tells whether its callers should now be written."
  @spec count(map) :: boolean
  def count(%{counters: counters, sink: sink} = function) do
    count = :atomics.add_get(counters, 1, 1)
    due? = rem(count, @count_every) == 0
    if count == 1 or due?, do: write_count(sink, function.name, function.ref, count, "}\n")
    if count == 1 and :ets.insert_new(@shared, {:counting}), do: Platform.at_exit(&last_counts/0)
    due? and count < @thinning * Bitwise.band(count, -count)
  end

  defp last_counts do
    for [ref, name, counters] <- :ets.match(@shared, {{:function, :"$1"}, :"$2", :"$3"}),
        (count = :atomics.get(counters, 1)) > 0,
        do: write_count(get(), name, ref, count, ~s(,"end":true}\n))
  end

  defp write_count(sink, name, ref, count, ending),
    do:
      record(sink, [
        ~s({"p":"count","pr":"#{sink.tag}","fn":"#{name}","f":"#{ref}","n":#{count}),
        ending
      ])
end
