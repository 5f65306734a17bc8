# Ouroboros runtime helper. Wrapped code needs it; `ouroboros unwrap` removes it.
defmodule OuroborosRuntime do
  @moduledoc false

  # Coverage leaves out modules that have no debug info. Dialyzer needs it, so only tests go without.
  testing? = Process.whereis(Mix.State) != nil and Mix.env() == :test
  options = if testing?, do: [autoload: true, debug_info: false], else: [autoload: true]
  @compile options

  # Every Mix project has its own copy under its own name. The copies share one writer, one table
  # and one process dictionary key, all called this, so that a call tree spans applications.
  @shared :ouroboros_runtime_1

  defmodule Text do
    @moduledoc false
    @compile options
    # Cutting and escaping.

    @doc "At most `limit` characters of `text`; a cut ends in an ellipsis."
    @spec clip(binary, pos_integer) :: binary
    def clip(text, limit) do
      if longer?(text, limit), do: take(text, limit - 1) <> "…", else: text
    end

    @doc "Whether `text` has more than `limit` characters."
    @spec longer?(binary, non_neg_integer) :: boolean
    def longer?(text, limit), do: byte_size(text) > limit and bytes_after(text, limit) > 0

    @doc "The first `count` characters of `text`."
    @spec take(binary, non_neg_integer) :: binary
    def take(text, count) when byte_size(text) <= count, do: text
    def take(text, count), do: binary_part(text, 0, byte_size(text) - bytes_after(text, count))

    defp bytes_after(<<rest::binary>>, 0), do: byte_size(rest)
    defp bytes_after(<<_::utf8, rest::binary>>, count), do: bytes_after(rest, count - 1)
    defp bytes_after(<<_, rest::binary>>, count), do: bytes_after(rest, count - 1)
    defp bytes_after(<<>>, _count), do: 0

    @doc "`text` as the inside of a JSON string, cut to fit in `bytes`."
    @spec json(binary, pos_integer) :: binary
    def json(text, bytes) do
      escaped = escape(text)

      if byte_size(escaped) <= bytes do
        escaped
      else
        characters = length(String.codepoints(text))
        json(clip(text, max(div(characters * bytes, byte_size(escaped)), 1)), bytes)
      end
    end

    @doc "Escapes that JSON and Elixir read alike."
    @spec escape(binary) :: binary
    def escape(text) do
      case plain_run(text, 0) do
        length when length == byte_size(text) -> text
        length -> IO.iodata_to_binary(escape(text, length))
      end
    end

    defp escape(text, length) when length == byte_size(text), do: text

    defp escape(text, length) do
      rest = binary_part(text, length + 1, byte_size(text) - length - 1)
      escaped = escape_byte(:binary.at(text, length))
      [binary_part(text, 0, length), escaped | escape(rest, plain_run(rest, 0))]
    end

    defp plain_run(<<byte, rest::binary>>, length)
         when byte in 32..126 and byte != ?" and byte != ?\\,
         do: plain_run(rest, length + 1)

    defp plain_run(<<point::utf8, rest::binary>>, length) when point > 127,
      do: plain_run(rest, length + byte_size(<<point::utf8>>))

    defp plain_run(_rest, length), do: length

    defp escape_byte(?"), do: "\\\""
    defp escape_byte(?\\), do: "\\\\"
    defp escape_byte(?\n), do: "\\n"
    defp escape_byte(?\r), do: "\\r"
    defp escape_byte(?\t), do: "\\t"
    defp escape_byte(byte) when byte < 128, do: "\\u00" <> Base.encode16(<<byte>>)
    defp escape_byte(_not_utf8), do: "\\uFFFD"
  end

  defmodule Secrets do
    @moduledoc false
    @compile options
    # Which names hide their values.

    @type t :: nil | {shortest :: pos_integer, :binary.cp()}

    @words "password,passwd,passphrase,secret,apikey,authorization,credential,privatekey," <>
             "accesskey,accesstoken,authtoken,refreshtoken,sessiontoken"

    @doc "The list that a value of OUROBOROS_SECRETS stands for."
    @spec from(String.t()) :: t
    def from(""), do: from(@words)
    def from("off"), do: nil

    def from(list) do
      words = for word <- String.split(list, ","), do: fold(String.trim(word))

      case Enum.reject(words, &(&1 == "")) do
        [] -> nil
        words -> {Enum.min(Enum.map(words, &byte_size/1)), :binary.compile_pattern(words)}
      end
    end

    @doc "Whether `name` is an atom or a string that holds a listed word."
    @spec named?(t, term) :: boolean
    def named?(secrets, name) when is_atom(name), do: named?(secrets, Atom.to_string(name))

    def named?({shortest, words}, name) when is_binary(name) and byte_size(name) >= shortest,
      do: :binary.match(fold(Text.take(name, 200)), words) != :nomatch

    def named?(_secrets, _name), do: false

    @doc "For each parameter, whether any of the names that it goes by is a secret's."
    @spec masks(t, [[String.t()]]) :: [boolean]
    def masks(secrets, bound), do: for(names <- bound, do: Enum.any?(names, &named?(secrets, &1)))

    defp fold(name), do: if(folded?(name), do: name, else: refold(name))
    defp folded?(<<byte, rest::binary>>) when byte in ?a..?z, do: folded?(rest)
    defp folded?(rest), do: rest == ""

    defp refold(name) do
      bytes = for <<byte <- String.downcase(name)>>, byte != ?_ and byte != ?-, do: byte
      :erlang.list_to_binary(bytes)
    end
  end

  defmodule Values do
    @moduledoc false
    @compile options
    # Terms as text, without the Inspect protocol, which is the program's code.

    @characters 200
    @items 10
    @huge Integer.pow(10, 2000)

    # The messages of these would inspect a term of the program's, unmasked and at any length.
    @holding_terms %{
      MatchError => {"no match of right hand side value: ", :term},
      CaseClauseError => {"no case clause matching: ", :term},
      WithClauseError => {"no with clause matching: ", :term},
      TryClauseError => {"no try clause matching: ", :term},
      BadMapError => {"expected a map, got: ", :term},
      BadStructError => {"expected another struct, got: ", :term},
      BadFunctionError => {"expected a function, got: ", :term},
      BadBooleanError => {"expected a boolean, got: ", :term},
      BadArityError => {"function called with the wrong number of arguments: ", :args},
      ErlangError => {"Erlang error: ", :original}
    }

    @doc "A term in at most 200 characters."
    @spec show(term, Secrets.t()) :: binary
    def show(term, _secrets) when is_integer(term) and abs(term) < 0x7FFFFFFFFFFFFFF,
      do: Integer.to_string(term)

    def show(term, secrets) do
      Text.clip(add("", term, secrets), @characters)
    catch
      :throw, {:full, text} -> Text.clip(text, @characters)
      _class, _reason -> "<not captured>"
    end

    @doc "The arguments of a call, with those masked whose flag is set."
    @spec arguments([term], [boolean] | :minimal, Secrets.t()) :: iodata
    def arguments([], _masks, _secrets), do: []

    def arguments([value | values], [masked? | masks], secrets) do
      shown = if masked?, do: "<masked>", else: show(value, secrets)
      if values == [], do: shown, else: [shown, ", " | arguments(values, masks, secrets)]
    end

    @doc "The type of what was raised, thrown or exited with."
    @spec type(atom, term, list) :: binary
    def type(:error, reason, stack) do
      atom(Exception.normalize(:error, reason, stack).__struct__)
    catch
      _class, _reason -> "ErlangError"
    end

    def type(class, _reason, _stack), do: Atom.to_string(class)

    @doc "Its message. This alone may run code of the program's."
    @spec message(atom, term, list, Secrets.t()) :: binary
    def message(:error, reason, stack, secrets) do
      explained = explain(Exception.normalize(:error, reason, stack), secrets)
      Text.clip(explained <> unmatched(reason, stack, secrets), @characters)
    catch
      _class, _reason -> "<not captured>"
    end

    def message(_class, reason, _stack, secrets), do: show(reason, secrets)

    # A call that matches no clause has no record of its own, so its arguments are told here.
    defp unmatched(:function_clause, [{module, name, [_ | _] = values, _} | _], secrets) do
      function = {name, length(values)}

      with true <- :erlang.module_loaded(module),
           [%{^function => bound}] <- module.module_info(:attributes)[:ouroboros_names] do
        IO.iodata_to_binary([
          ", given " | arguments(values, Secrets.masks(secrets, bound), secrets)
        ])
      else
        _not_wrapped -> ""
      end
    end

    defp unmatched(_reason, _stack, _secrets), do: ""

    defp explain(%{__struct__: KeyError, message: nil, key: key, term: term}, secrets) do
      place = if term == nil, do: "", else: " in: " <> show(term, secrets)
      "key #{show(key, secrets)} not found#{place}"
    end

    defp explain(%{__struct__: Protocol.UndefinedError, protocol: name, value: value}, secrets),
      do: "protocol #{atom(name)} not implemented for #{show(value, secrets)}"

    defp explain(%{__struct__: type} = exception, secrets) do
      case @holding_terms do
        %{^type => {phrase, field}} -> phrase <> show(Map.get(exception, field), secrets)
        _ -> Exception.message(exception)
      end
    end

    defp put(text, term, secrets) do
      if byte_size(text) > @characters and Text.longer?(text, @characters),
        do: throw({:full, text})

      add(text, term, secrets)
    end

    defp add(text, list, secrets) when is_list(list) do
      style = if keywords?(list, @items), do: :keyword, else: :term
      items(text <> "[", list, style, @items, secrets) <> "]"
    end

    # A pair, such as an HTTP header, is a key and its value too.
    defp add(text, {key, value}, secrets),
      do: field(put(text <> "{", key, secrets) <> ", ", key, value, secrets) <> "}"

    defp add(text, tuple, secrets) when is_tuple(tuple) do
      shown = for at <- 1..min(tuple_size(tuple), @items + 1)//1, do: elem(tuple, at - 1)
      items(text <> "{", shown, :term, @items, secrets) <> "}"
    end

    defp add(text, %{__struct__: MapSet, map: %{} = map}, secrets),
      do: add(text <> "MapSet.new(", Enum.map(pairs(map), &elem(&1, 0)), secrets) <> ")"

    defp add(text, %{__struct__: type} = struct, secrets) when is_atom(type) do
      case literal(struct) do
        nil ->
          map(text <> "%" <> atom(type), Map.drop(struct, [:__struct__, :__exception__]), secrets)

        literal ->
          text <> literal
      end
    end

    defp add(text, %{} = map, secrets), do: map(text <> "%", map, secrets)

    defp add(text, bits, secrets) when is_bitstring(bits) do
      case is_binary(bits) and string(Text.take(bits, @characters)) do
        false -> items(text <> "<<", bytes(bits, @items), :text, @items, secrets) <> ">>"
        string -> <<text::binary, ?", string::binary, ?">>
      end
    end

    defp add(text, scalar, _secrets), do: text <> scalar(scalar)

    defp string(binary) do
      escaped = Text.escape(binary)
      (byte_size(escaped) == byte_size(binary) or String.printable?(binary)) and escaped
    end

    defp scalar(term) when is_atom(term), do: atom(term)
    defp scalar(term) when is_integer(term) and abs(term) < @huge, do: Integer.to_string(term)
    defp scalar(term) when is_integer(term), do: "#Integer<over 2000 digits>"
    defp scalar(term) when is_float(term), do: Float.to_string(term)
    # The numbers of these differ from run to run.
    defp scalar(term) when is_pid(term), do: "#PID<>"
    defp scalar(term) when is_port(term), do: "#Port<>"
    defp scalar(term) when is_reference(term), do: "#Reference<>"

    defp scalar(fun) do
      info = Function.info(fun)

      if info[:type] == :external,
        do: "&#{atom(info[:module])}.#{info[:name]}/#{info[:arity]}",
        else: "#Function</#{info[:arity]} in #{atom(info[:module])}>"
    end

    defp atom(atom) when atom in [nil, true, false], do: Atom.to_string(atom)

    defp atom(atom) do
      case Atom.to_string(atom) do
        <<"Elixir.", first, _::binary>> = name when first in ?A..?Z ->
          binary_part(name, 7, byte_size(name) - 7)

        name ->
          if word?(name), do: ":" <> name, else: Macro.inspect_atom(:literal, atom)
      end
    end

    defp key(atom) do
      name = Atom.to_string(atom)
      if word?(name), do: name <> ":", else: Macro.inspect_atom(:key, atom)
    end

    defp word?(<<byte, rest::binary>>) when byte in ?a..?z or byte == ?_,
      do: rest == "" or word?(rest)

    defp word?(_other), do: false

    defp literal(%{__struct__: type, calendar: Calendar.ISO} = moment)
         when type in [Date, Time, NaiveDateTime, DateTime] do
      "#{atom(type)}<#{type.to_iso8601(moment)}>"
    rescue
      _half_built -> nil
    end

    defp literal(%{__struct__: Range, first: first, last: last, step: step})
         when is_integer(first) and is_integer(last) and is_integer(step),
         do: "#{scalar(first)}..#{scalar(last)}#{if step != 1, do: "//" <> scalar(step)}"

    defp literal(%{__struct__: Regex, source: source}) when is_binary(source),
      do: "~r/#{Text.take(source, @characters)}/"

    defp literal(_struct), do: nil

    defp map(text, map, secrets) do
      pairs = pairs(map)
      style = if keywords?(pairs, @items), do: :keyword, else: :arrow
      items(text <> "{", pairs, style, @items, secrets) <> "}"
    end

    # Newer runtimes order a small map's atom keys differently from run to run.
    defp pairs(map) when map_size(map) <= 32, do: :lists.keysort(1, :maps.to_list(map))
    defp pairs(map), do: pairs(:maps.next(:maps.iterator(map)), @items + 1)
    defp pairs(_next, 0), do: []
    defp pairs({key, value, rest}, left), do: [{key, value} | pairs(:maps.next(rest), left - 1)]

    defp bytes(<<>>, _left), do: []
    defp bytes(_bits, 0), do: [""]
    defp bytes(<<byte, rest::bits>>, left), do: [Integer.to_string(byte) | bytes(rest, left - 1)]

    defp bytes(bits, _left) do
      size = bit_size(bits)
      ["#{:binary.first(<<0::size(8 - size), bits::bits>>)}::size(#{size})"]
    end

    defp keywords?([{key, _} | rest], left) when is_atom(key) and left > 0,
      do: keywords?(rest, left - 1)

    defp keywords?(rest, left), do: rest == [] or left == 0

    defp items(text, [], _style, _left, _secrets), do: text
    defp items(text, [_ | _], _style, 0, _secrets), do: text <> ", …"

    defp items(text, [item | rest], style, left, secrets) do
      text = if left == @items, do: text, else: text <> ", "
      items(item(text, item, style, secrets), rest, style, left - 1, secrets)
    end

    defp items(text, improper, _style, _left, secrets), do: put(text <> " | ", improper, secrets)

    defp item(text, {key, value}, :keyword, secrets),
      do: field(<<text::binary, key(key)::binary, " ">>, key, value, secrets)

    defp item(text, {key, value}, :arrow, secrets),
      do: field(put(text, key, secrets) <> " => ", key, value, secrets)

    defp item(text, ready, :text, _secrets), do: text <> ready
    defp item(text, term, _style, secrets), do: put(text, term, secrets)

    defp field(text, key, value, secrets) do
      if Secrets.named?(secrets, key), do: text <> "<masked>", else: put(text, value, secrets)
    end
  end

  defmodule Writer do
    @moduledoc false
    @compile options
    # A raw file belongs to one process, so one unlinked process writes for all of them. Callers
    # wait for its answer: a record is in the file before the program goes on.

    @shared __MODULE__
            |> Module.split()
            |> Enum.drop(-1)
            |> Module.concat()
            |> Module.get_attribute(:shared)
    @look_every 65_536
    @default_max_bytes 1_073_741_824

    @doc "Has the writer serve a request. The answer is `:off` once recording has stopped."
    @spec ask(term) :: term
    def ask(request) do
      writer = :erlang.whereis(@shared)
      ask(if(writer == :undefined, do: start(), else: writer), request)
    catch
      _class, _reason -> :off
    end

    defp ask(writer, request) do
      tag = :erlang.monitor(:process, writer)
      send(writer, {self(), tag, request})

      receive do
        {^tag, answer} ->
          :erlang.demonitor(tag, [:flush])
          answer

        {:DOWN, ^tag, _, _, _} ->
          :off
      end
    end

    defp start do
      writer = :erlang.spawn_opt(fn -> serve(nil) end, priority: :high, min_heap_size: 16_384)
      # An application that stops kills every process of its group.
      :erlang.group_leader(:erlang.whereis(:init), writer)

      try do
        :erlang.register(@shared, writer)
        writer
      rescue
        ArgumentError ->
          Process.exit(writer, :kill)
          :erlang.whereis(@shared)
      end
    end

    defp serve(state) do
      receive do
        {caller, tag, request} when is_pid(caller) ->
          {answer, state} = answer(request, caller, state)
          send(caller, {tag, answer})
          serve(state)

        _stray ->
          serve(state)
      end
    end

    # A crash here would be logged among the program's own output.
    defp answer(request, caller, state) do
      handle(request, caller, state || open())
    catch
      _class, _reason -> {:off, state}
    end

    defp open do
      :ets.new(@shared, [:named_table, read_concurrency: true])
      :rand.seed(:exsss, {:os.system_time(), String.to_integer(System.pid()), 0})

      state = %{
        file: nil,
        recording: true,
        tag: String.downcase(Integer.to_string(:rand.uniform(Integer.pow(36, 10)), 36)),
        calls: 0,
        unseen_bytes: 0,
        second: {nil, ""},
        thread: {nil, ""},
        functions: %{},
        counting: false,
        max_calls: limit("OUROBOROS_MAX_CALLS", 0),
        max_bytes: limit("OUROBOROS_MAX_BYTES", @default_max_bytes),
        secrets: Secrets.from(System.get_env("OUROBOROS_SECRETS", ""))
      }

      # Opening a pipe would block this process, and every caller with it.
      with false <-
             match?({:ok, info} when elem(info, 2) == :other, :file.read_file_info(path())),
           {:ok, file} <- :file.open(path(), [:append, :raw, :binary]) do
        look(%{state | file: file})
      else
        _unwritable -> stop(state)
      end
    end

    # The launcher is a shell script, so PWD is where the program started, whatever `File.cd` did.
    defp path do
      # Character lists reach the file system as they came, in any locale.
      name = with [] <- :os.getenv(~c"OUROBOROS_DEBUG_INFO", []), do: ~c"debug.info"
      :filename.join(:os.getenv(~c"PWD", ~c"."), name)
    end

    defp limit(variable, default) do
      text = System.get_env(variable, "")
      if text =~ ~r/\A[0-9]+\z/, do: String.to_integer(text), else: default
    end

    defp handle({:out, id, name, outcome, nanoseconds}, _caller, state) do
      seconds = :erlang.float_to_binary(nanoseconds / 1.0e9, [{:decimals, 9}, :compact])

      record = [
        ~S({"p":"out","id":"),
        id,
        ~S(","fn":"),
        name,
        outcome,
        ~S(","d":),
        seconds,
        "}\n"
      ]

      {:ok, write(state, record)}
    end

    defp handle(request, _caller, %{recording: false} = state) do
      with {:describe, site} <- request, do: :ets.insert(@shared, {elem(site, 0), :off})
      {:off, state}
    end

    defp handle({:in, time, parent, name, ref, arguments, late?}, caller, state) do
      {_, clock} = second = second(state.second, div(time, 1_000_000))
      {_, place} = thread = thread(state.thread, caller)
      <<?1, fraction::binary>> = Integer.to_string(1_000_000 + rem(time, 1_000_000))
      id = IO.iodata_to_binary([state.tag, ?-, Integer.to_string(state.calls + 1)])

      record = [
        [~S({"p":"in","t":"), clock, fraction, ~S(Z","id":"), id],
        if(is_binary(parent), do: [~S(","pa":"), parent], else: []),
        [~S(","th":"), place, ~S(","fn":"), name, ~S(","f":"), ref, ~S(","a":"), arguments],
        if(late?, do: ~s(","k":"","late":true}\n), else: ~s(","k":""}\n))
      ]

      {id, write(%{state | calls: state.calls + 1, second: second, thread: thread}, record)}
    end

    defp handle({:describe, {key, ref, name, _, _, _, bound, minimal?} = site}, _caller, state) do
      name = Text.json(name, 600)
      state = if is_map_key(state.functions, ref), do: state, else: introduce(state, site, name)
      {_name, counter} = state.functions[ref]
      masks = Secrets.masks(state.secrets, bound)
      limit = if state.max_calls > 0, do: {state.max_calls, counter}
      function = {name, ref, if(minimal?, do: :minimal, else: masks), state.secrets, limit}
      if state.recording, do: :ets.insert(@shared, {key, function})
      {function, state}
    end

    defp handle({:count, name, ref, count}, _caller, state) do
      if not state.counting, do: spawn(&count_at_exit/0)
      {:ok, write(%{state | counting: true}, count(state, name, ref, count, "}\n"))}
    end

    defp handle(:exit, _caller, state) do
      records =
        for {ref, {name, counter}} <- state.functions,
            count = :atomics.get(counter, 1) - state.max_calls,
            count > 0,
            do: count(state, name, ref, count, ~s(,"end":true}\n))

      {:ok, Enum.reduce(records, state, &write(&2, &1))}
    end

    # A hook that is added by a hook runs after all the others, such as ExUnit's, which runs tests.
    defp count_at_exit do
      System.at_exit(fn _ -> System.at_exit(fn _ -> ask(:exit) end) end)
    catch
      _class, _reason -> :ok
    end

    defp count(state, name, ref, count, ending),
      do: [~s({"p":"count","pr":"#{state.tag}","fn":"#{name}","f":"#{ref}","n":#{count}), ending]

    defp introduce(state, {_key, ref, _name, file, line, params, _bound, minimal?}, name) do
      room = max(div(2000, length(params) + 1) - 3, 4)
      params = Enum.map_join(params, ",", &~s("#{Text.json(&1, room)}"))

      record = [
        ~s({"p":"fn","f":"#{ref}","fn":"#{name}","file":"#{Text.json(file, 1200)}",),
        ~s("line":#{line},"params":[#{params}]#{if minimal?, do: ~S(,"min":true)}}\n)
      ]

      write(put_in(state.functions[ref], {name, :atomics.new(1, [])}), record)
    end

    defp second({second, _text} = known, second), do: known

    defp second(_other, second) do
      text = List.to_string(:calendar.system_time_to_rfc3339(second, offset: ~c"Z"))
      {second, String.replace_suffix(text, "Z", ".")}
    end

    defp thread({caller, _text} = known, caller), do: known

    defp thread(_other, caller) do
      pid = :erlang.list_to_binary(:erlang.pid_to_list(caller))
      [_node, number, serial, _] = :binary.split(pid, [".", ">"], [:global])
      serial = if serial == "0", do: [], else: [?-, serial]
      {caller, IO.iodata_to_binary([:os.getpid(), ?., number, serial])}
    end

    defp write(%{file: nil} = state, _record), do: state

    defp write(state, record) do
      line = IO.iodata_to_binary(record)
      unseen = state.unseen_bytes + byte_size(line)

      cond do
        :file.write(state.file, line) != :ok -> stop(%{state | file: nil})
        unseen < @look_every -> %{state | unseen_bytes: unseen}
        true -> look(%{state | unseen_bytes: 0})
      end
    end

    defp look(%{recording: true, max_bytes: limit} = state) when limit > 0 do
      case :file.position(state.file, :eof) do
        {:ok, size} when size >= limit ->
          write(stop(state), ~s({"p":"limit","pr":"#{state.tag}","bytes":#{limit}}\n))

        _below ->
          state
      end
    end

    defp look(state), do: state

    defp stop(state) do
      :ets.delete_all_objects(@shared)
      %{state | recording: false}
    end
  end

  defmodule Rewrite do
    @moduledoc false
    @compile options
    # Compile time. A clause keeps its head, so dispatch is as it was:
    #
    #     def first([head | _]), do: head
    #     def first([head | _] = arg1), do: OuroborosRuntime.call(site, [arg1], fn -> head end)

    @runtime __MODULE__ |> Module.split() |> Enum.drop(-1) |> Module.concat()

    @typedoc "What a mark says: the detail, then the function's file, line and parameters."
    @type mark :: {:trace | :minimal, {String.t(), pos_integer, String.t()}}

    @doc "Lends `def` and `defp` to `borrower` for one definition."
    @spec announce([{atom, term}], module, Macro.Env.t()) :: Macro.t()
    def announce([{detail, about}], borrower, env) do
      line = if detail == :clause, do: about, else: elem(about, 1)
      marks = Module.get_attribute(env.module, :ouroboros_marks) || %{}
      mark = if detail == :clause, do: marks[line], else: {detail, about}

      lenders =
        for {module, macros} <- env.macros,
            module != borrower,
            kind <- [:def, :defp],
            {kind, 2} in macros,
            do: {kind, module}

      if mark && lenders != [] && not Keyword.has_key?(env.macros, borrower) do
        modules = Enum.uniq(Keyword.values(lenders))
        imports = for module <- modules, do: {module, imported(env, module)}
        marks = Map.merge(marks, %{line => mark, next: {mark, imports}})
        Module.put_attribute(env.module, :ouroboros_marks, marks)
        borrowed = for {kind, _module} <- lenders, do: {kind, 2}
        rest = for {module, names} <- imports, do: {module, names -- borrowed}
        {:__block__, [], imports([{borrower, borrowed} | rest])}
      end
    end

    defp imported(env, module), do: (env.functions[module] || []) ++ env.macros[module]

    defp imports(names_by_module) do
      for {module, names} <- names_by_module,
          do: quote(do: import(unquote(module), only: unquote(names), warn: false))
    end

    @doc "Puts the imports back as they were, and defines the announced clause."
    @spec define(:def | :defp, Macro.t(), Macro.t(), module, Macro.Env.t()) :: Macro.t()
    def define(kind, head, body, borrower, env) do
      {mark, imports} = Module.get_attribute(env.module, :ouroboros_marks).next
      definer = &{kind, [line: env.line], &1}

      definition =
        if fragments?(head) or not is_list(body) do
          # The head is known only when the module's body runs.
          parts = [Macro.unique_var(:head, __MODULE__), Macro.unique_var(:body, __MODULE__)]
          given = Macro.escape([head, body, mark, env.module], unquote: true)

          quote do
            unquote(parts) = unquote(__MODULE__).clause(unquote_splicing(given))
            unquote(definer.(for part <- parts, do: {:unquote, [], [part]}))
          end
        else
          definer.(clause(head, body, mark, env.module))
        end

      {:__block__, [], imports([{borrower, []} | imports]) ++ [definition]}
    end

    defp fragments?(head),
      do:
        Enum.any?(
          Macro.prewalker(head),
          &match?({name, _, [_]} when name in [:unquote, :unquote_splicing], &1)
        )

    @doc "The head and body of a clause that records its calls."
    @spec clause(Macro.t(), Macro.t(), mark, module) :: [Macro.t()]
    def clause({:when, meta, [call, guard]}, body, mark, module) do
      [call, body] = clause(call, body, mark, module)
      [{:when, meta, [call, guard]}, body]
    end

    def clause({name, meta, patterns}, [{_, _} | _] = body, {detail, _} = mark, module)
        when is_atom(name) do
      patterns = if is_list(patterns), do: patterns, else: []
      site = site(module, name, patterns, mark)
      if detail != :minimal, do: keep_names(module, {name, length(patterns)}, site)
      site = Macro.escape({site, {module, name, length(patterns)}})

      {patterns, values} =
        if detail == :minimal,
          do: {patterns, []},
          else: patterns |> Enum.with_index(1) |> Enum.map(&capture/1) |> Enum.unzip()

      run = with [do: only] <- body, do: only, else: (_ -> {:try, meta, [body]})
      closure = {:fn, meta, [{:->, meta, [[], run]}]}

      [
        {name, meta, patterns},
        [do: {{:., meta, [@runtime, :call]}, meta, [site, values, closure]}]
      ]
    end

    def clause(head, body, _mark, _module), do: [head, body]

    # The compiled module keeps the names of all clauses, to mask a call that matches none.
    defp keep_names(module, function, {_key, _ref, _name, _file, _line, _params, bound, _}) do
      known = Module.get_attribute(module, :ouroboros_names, %{})
      if known == %{}, do: Module.register_attribute(module, :ouroboros_names, persist: true)
      names = Enum.zip_with(Map.get(known, function, bound), bound, &Enum.uniq(&1 ++ &2))
      Module.put_attribute(module, :ouroboros_names, Map.put(known, function, names))
    end

    defp capture({{:\\, meta, [pattern, default]}, position}) do
      {pattern, value} = capture({pattern, position})
      {{:\\, meta, [pattern, default]}, value}
    end

    defp capture({pattern, position}) do
      case whole(pattern) do
        nil ->
          # An `@on_definition` hook would take a bare variable for the parameter's name.
          name = {:"arg#{position}", [generated: true], __MODULE__}
          value = {{:., [], [Kernel, :var!]}, [], [name, __MODULE__]}
          {bind(pattern, value), value}

        variable ->
          {pattern, variable}
      end
    end

    # The user's own name for the parameter stays outermost, where such a hook looks for it.
    defp bind({:=, meta, [{_, _, context} = name, pattern]}, value) when is_atom(context),
      do: {:=, meta, [name, bind(pattern, value)]}

    defp bind({:=, meta, [pattern, other]}, value), do: {:=, meta, [bind(pattern, value), other]}
    defp bind(pattern, value), do: {:=, [], [pattern, value]}

    defp whole({:=, _, [left, right]}), do: whole(left) || whole(right)

    defp whole({name, _, context} = variable) when is_atom(name) and is_atom(context),
      do: if(not String.starts_with?(Atom.to_string(name), "_"), do: variable)

    defp whole(_pattern), do: nil

    defp site(module, name, patterns, {detail, {file, line, params}}) do
      name = "#{inspect(module)}.#{name}/#{length(patterns)}"
      params = String.split(params)

      params =
        if length(params) == length(patterns),
          do: params,
          else: for(at <- 1..length(patterns)//1, do: "arg#{at}")

      bound = Enum.zip_with(params, patterns, &[&1 | bound(&2)])
      # One `def` can make many functions, so the reference is made here, where the name is known.
      ref = digest([file, name, "#{line} #{detail}" | params])
      key = String.to_atom("ouroboros_" <> digest([ref | Enum.map(bound, &Enum.join(&1, " "))]))
      {key, ref, name, file, line, params, bound, detail == :minimal}
    end

    defp digest(parts) do
      <<number::41, _::bits>> = :erlang.md5(Enum.intersperse(parts, 0))
      String.downcase(Integer.to_string(number, 36))
    end

    # The names by which a pattern could bind a secret. One that its key masks anyway is left out.
    defp bound({:\\, _, [pattern, _default]}), do: bound(pattern)
    defp bound({:%, _, [_type, fields]}), do: bound(fields)

    defp bound({:%{}, _, fields}),
      do: for({key, value} <- fields, name <- bound_under(key, value), do: name)

    defp bound({name, _, context}) when is_atom(name) and is_atom(context), do: ["#{name}"]
    defp bound({_form, _, parts}) when is_list(parts), do: Enum.flat_map(parts, &bound/1)
    defp bound({left, right}), do: bound(left) ++ bound(right)
    defp bound(parts) when is_list(parts), do: Enum.flat_map(parts, &bound/1)
    defp bound(_literal), do: []

    defp bound_under(key, value) when is_atom(key) or is_binary(key),
      do: Enum.reject(bound(value), &String.contains?("#{key}", String.trim_leading(&1, "_")))

    defp bound_under(_key, value), do: bound(value)
  end

  defmodule Next do
    @moduledoc false
    @compile options
    import Kernel, except: [def: 2, defp: 2]

    defmacro def(head, body), do: Rewrite.define(:def, head, body, __MODULE__, __CALLER__)
    defmacro defp(head, body), do: Rewrite.define(:defp, head, body, __MODULE__, __CALLER__)
  end

  @doc "Makes the next `def` or `defp` record its calls."
  defmacro __using__([{detail, {:{}, _, about}}]),
    do: Rewrite.announce([{detail, List.to_tuple(about)}], Next, __CALLER__)

  defmacro __using__(clause), do: Rewrite.announce(clause, Next, __CALLER__)

  # Run time. A `try` round every body would end tail calls. So only the first call of a chain of
  # tail calls has one, and it writes the outcome of them all. A call that finds the stack exactly
  # as high as the newest open call left it was reached by tail calls alone, and joins that chain.

  require Record

  # `id` is nil while the call is only counted, and `:off` if recording stopped before its entry.
  # The body is known by its name alone, so that what it closes over can be collected.
  Record.defrecordp(:frame, [:height, :place, :function, :mfa, :closure, :values, :started, :id])

  # Calls of one chain that wait for its outcome. Later ones end as they hand over.
  @waiting 100
  @count_every 4096
  @argument_bytes 3100

  @doc "Runs the body of a wrapped clause."
  @spec call({tuple, mfa}, [term], function) :: term
  def call({site, mfa}, values, body) do
    case function(site) do
      :off ->
        body.()

      function ->
        {:name, closure} = :erlang.fun_info(body, :name)
        step(frame(function: function, mfa: mfa, closure: closure, values: values), body, false)
    end
  end

  defp function(site) do
    :ets.lookup_element(@shared, elem(site, 0), 2)
  rescue
    ArgumentError -> Writer.ask({:describe, site})
  end

  # Both measurements are made here, so that the size of this function's own frame cancels out.
  defp step(call, body, guarded?) do
    {:stack_size, height} = :erlang.process_info(self(), :stack_size)

    case open_calls() do
      :quiet ->
        body.()

      calls ->
        case drop_above(calls, height) do
          [frame(height: ^height, place: place) | _] = calls when place <= @waiting ->
            enter(frame(call, height: height, place: place + 1), body, calls)

          [frame(height: ^height, place: place) = folded | calls] ->
            close([folded], {:handed_over, nil}, :erlang.monotonic_time())
            enter(frame(call, height: height, place: place), body, calls)

          calls when guarded? ->
            enter(frame(call, height: height, place: 1), body, calls)

          live ->
            if live !== calls, do: keep(live)
            ouroboros_guard(call, body, height)
        end
    end
  end

  # Stack traces know this function by its name.
  defp ouroboros_guard(call, body, height) do
    step(call, body, true)
  catch
    class, reason ->
      ended = :erlang.monotonic_time()
      calls = open_calls()
      stack = plain_stack(__STACKTRACE__, calls)
      {chain, calls} = split(reveal(calls), height, [])
      # An exception's `message/1` may be wrapped too.
      :erlang.put(@shared, {self(), :quiet})
      close(chain, {:raised, {class, reason, stack}}, ended)
      keep(calls)
      :erlang.raise(class, reason, stack)
  else
    result ->
      ended = :erlang.monotonic_time()
      {chain, calls} = split(open_calls(), height, [])
      keep(calls)
      close(chain, {:returned, result}, ended)
      result
  end

  # The owner is checked because libraries copy process dictionaries.
  defp open_calls do
    case :erlang.get(@shared) do
      {owner, calls} when owner == self() -> calls
      _none -> []
    end
  end

  defp keep([]), do: :erlang.erase(@shared)
  defp keep(calls), do: :erlang.put(@shared, {self(), calls})

  # Hibernation throws the stack away, and the calls on it never return.
  defp drop_above([frame(height: top) | calls], height) when top > height,
    do: drop_above(calls, height)

  defp drop_above(calls, _height), do: calls

  defp split([frame(height: top) = call | calls], height, chain) when top > height,
    do: split(calls, height, [call | chain])

  defp split(calls, _height, chain), do: {:lists.reverse(chain), calls}

  defp enter(frame(function: {name, ref, _, _, limit}) = call, body, calls) do
    case past(limit) do
      count when count > 0 ->
        calls = if rem(count, @count_every) == 0, do: reveal(calls), else: calls
        if count == 1 or rem(count, @count_every) == 0, do: Writer.ask({:count, name, ref, count})
        keep([frame(call, started: :erlang.monotonic_time()) | calls])

      _within ->
        calls = reveal(calls)
        id = write_entry(call, calls, :os.system_time(:microsecond), false)
        keep([frame(call, id: id, values: nil, started: :erlang.monotonic_time()) | calls])
    end

    body.()
  end

  defp past(nil), do: 0
  defp past({limit, counter}), do: :atomics.add_get(counter, 1, 1) - limit

  # Writes the entries of calls that were only counted, oldest first.
  defp reveal([frame(id: nil, started: started) = call | calls]) do
    calls = reveal(calls)
    age = :erlang.convert_time_unit(:erlang.monotonic_time() - started, :native, :microsecond)
    id = write_entry(call, calls, :os.system_time(:microsecond) - age, true)
    [frame(call, id: id, values: nil) | calls]
  end

  defp reveal(calls), do: calls

  defp write_entry(frame(function: function, values: values), calls, time, late?) do
    {name, ref, masks, secrets, _limit} = function
    parent = with [frame(id: id) | _] <- calls, do: id
    arguments = IO.iodata_to_binary(Values.arguments(values, masks, secrets))
    Writer.ask({:in, time, parent, name, ref, Text.json(arguments, @argument_bytes), late?})
  end

  defp close(chain, outcome, ended, shown \\ %{})
  defp close([], _outcome, _ended, _shown), do: :ok

  defp close([frame(id: id) = call | chain], outcome, ended, shown) when is_binary(id) do
    frame(function: {name, _ref, masks, secrets, _limit}, started: started) = call
    minimal? = masks == :minimal
    text = shown[minimal?] || outcome(outcome, minimal?, secrets)
    nanoseconds = :erlang.convert_time_unit(ended - started, :native, :nanosecond)
    Writer.ask({:out, id, name, text, nanoseconds})
    close(chain, outcome, ended, Map.put(shown, minimal?, text))
  end

  defp close([_unwritten | chain], outcome, ended, shown), do: close(chain, outcome, ended, shown)

  defp outcome({:raised, {class, reason, stack}}, minimal?, secrets) do
    message = if minimal?, do: "", else: ": " <> Values.message(class, reason, stack, secrets)
    [~S(","x":") | Text.json(Values.type(class, reason, stack) <> message, @argument_bytes)]
  end

  defp outcome(_outcome, true, _secrets), do: ~S(","r":")
  defp outcome({:handed_over, _}, false, _secrets), do: ~S(","r":"<tail call>)

  defp outcome({:returned, result}, false, secrets),
    do: [~S(","r":") | Text.escape(Values.show(result, secrets))]

  # The stack trace of the plain program: no frames of ours, and bodies under their functions' names.
  defp plain_stack([{_, :ouroboros_guard, _, _} | stack], calls),
    do: plain_stack(stack, below_chain(calls))

  defp plain_stack(
         [{module, closure, _, place} | stack],
         [frame(closure: closure, mfa: {module, name, arity}) | _] = calls
       ),
       do: [{module, name, arity, place} | plain_stack(stack, calls)]

  defp plain_stack([entry | stack], calls), do: [entry | plain_stack(stack, calls)]
  defp plain_stack([], _calls), do: []

  defp below_chain([frame(height: height) | _] = calls), do: drop_above(calls, height - 1)
  defp below_chain([]), do: []
end
