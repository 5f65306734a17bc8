defmodule Values do
  @moduledoc false
  @compile options
  # Terms as text, without the Inspect protocol, which is the program's code.

  @typedoc "The characters of a value, the items of a level, and what is masked."
  @type style :: %{limit: pos_integer, items: pos_integer, secrets: Secrets.t()}

  @shared shared
  @cut format[:CUT_MARKER]
  @masked format[:MASKED_MARKER]
  @not_captured format[:NOT_CAPTURED_MARKER]
  @compared_fields format[:COMPARED_FIELDS]
  @huge Integer.pow(10, 2000)
  # Longer lists and strings are not measured, since that takes a walk.
  @measured 20_000

  @summaries %{
    Plug.Conn => [:method, :request_path, :params, :status, :halted, :resp_body],
    Ecto.Changeset => [:valid?, :changes, :errors, :action],
    Req.Response => [:status, :body],
    Tesla.Env => [:method, :url, :status, :body]
  }

  @doc "A term within the style's limit."
  @spec show(term, style) :: binary
  def show(term, %{limit: limit})
      when is_integer(term) and abs(term) < 0x7FFFFFFFFFFFFFF and limit > 20,
      do: Integer.to_string(term)

  def show(term, style) do
    with {:full, text} <- attempt(term, style),
         do: Text.clip(crowded(term, style) || text, style.limit)
  catch
    _class, _reason -> @not_captured
  end

  @doc "The arguments of a call, with those masked whose flag is set."
  @spec arguments([term], [boolean], style) :: [binary]
  def arguments([], _masks, _style), do: []

  def arguments([value | values], [masked? | masks], style),
    do: [if(masked?, do: @masked, else: show(value, style)) | arguments(values, masks, style)]

  @doc "Values beside their names, which may mask them."
  @spec named(Enumerable.t(), style) :: [{binary, binary}]
  def named(pairs, style) do
    for {name, value} <- pairs,
        do:
          {"#{name}",
           if(Secrets.named?(style.secrets, name), do: @masked, else: show(value, style))}
  end

  defp attempt(term, style) do
    text = add("", term, style)
    wide? = is_struct(term) and map_size(term) > style.items + 1
    if wide? or Text.longer?(text, style.limit), do: {:full, text}, else: text
  catch
    {:full, text} -> {:full, text}
  end

  # A struct that does not fit starts with the fields that have differed, and each gets a share.
  defp crowded(%{__struct__: type} = struct, %{limit: limit} = style)
       when is_atom(type) and type != MapSet and limit >= 100 do
    with nil <- literal(struct), {opening, fields, count} <- layout(struct, style) do
      share = div(limit * 3, 4 * min(max(count, 1), 4))

      value = fn key, room ->
        if key == [], do: @masked, else: show(Map.fetch!(struct, hd(key)), %{style | limit: room})
      end

      fields =
        for {label, key} <- Enum.take(fields, @compared_fields),
            do: {label, value.(key, share), key}

      {differing, same} = Enum.split_with(fields, &differed?(type, &1))
      shown = Enum.take(differing ++ same, style.items)
      ending = if count > length(shown), do: [cut(count)], else: []
      whole = &(opening <> Enum.join(Enum.map(shown, &1) ++ ending, ", ") <> "}")
      # What the short fields leave goes to those that were cut.
      cut? = &String.contains?(elem(&1, 1), @cut)

      spare =
        div(
          limit - Text.size(whole.(&(elem(&1, 0) <> elem(&1, 1)))),
          max(Enum.count(shown, cut?), 1)
        )

      whole.(fn {label, text, key} = field ->
        label <>
          if(spare > 0 and cut?.(field), do: value.(key, Text.size(text) + spare), else: text)
      end)
    end
  end

  defp crowded(_term, _style), do: nil

  defp differed?(type, {label, text, _key}) do
    key = {:field, type, label}

    case :ets.lookup(@shared, key) do
      [] -> not :ets.insert(@shared, {key, text})
      [{_, ^text}] -> false
      [{_, :differed}] -> true
      _other -> :ets.insert(@shared, {key, :differed})
    end
  end

  # How a struct opens, the label of each field with its key unless masked, and how many it has.
  defp layout(%{__struct__: type} = struct, style) when map_size(struct) < 500 do
    keys = :maps.keys(struct)

    case :persistent_term.get({@shared, type}, nil) do
      {^keys, layout} ->
        layout

      known ->
        all = Enum.sort(keys -- [:__struct__, :__exception__, :__meta__])
        chosen = Enum.filter(Map.get(@summaries, type, all), &is_map_key(struct, &1))

        fields =
          for key <- chosen do
            label = if is_atom(key), do: key(key) <> " ", else: show(key, style) <> " => "
            {label, if(Secrets.named?(style.secrets, key), do: [], else: [key])}
          end

        layout = {"%" <> atom(type) <> "{", fields, length(all)}
        if known == nil, do: :persistent_term.put({@shared, type}, {keys, layout})
        layout
    end
  end

  defp layout(_struct, _style), do: nil

  defp put(text, term, %{limit: limit} = style) do
    if byte_size(text) > limit and Text.longer?(text, limit), do: throw({:full, text})
    add(text, term, style)
  end

  defp add(text, list, style) when is_list(list) do
    kind = if keywords?(list, style.items), do: :keyword, else: :term
    items(text <> "[", list, kind, 0, nil, style) <> "]"
  end

  # A pair, such as an HTTP header, is a key and its value too.
  defp add(text, {key, value}, style),
    do: field(put(text <> "{", key, style) <> ", ", key, value, style) <> "}"

  defp add(text, tuple, style) when is_tuple(tuple) do
    shown = for at <- 1..min(tuple_size(tuple), style.items + 1)//1, do: elem(tuple, at - 1)
    items(text <> "{", shown, :term, 0, tuple_size(tuple), style) <> "}"
  end

  defp add(text, %{__struct__: MapSet, map: %{} = map}, style) do
    members = Enum.map(pairs(map, style), &elem(&1, 0))
    items(text <> "MapSet.new([", members, :term, 0, map_size(map), style) <> "])"
  end

  defp add(text, %{__struct__: type} = struct, style) when is_atom(type) do
    case literal(struct) || layout(struct, style) do
      {opening, fields, count} -> items(text <> opening, fields, struct, 0, count, style) <> "}"
      nil -> map(text, struct, style)
      literal -> text <> literal
    end
  end

  defp add(text, %{} = map, style), do: map(text, map, style)

  defp add(text, bits, style) when is_bitstring(bits) do
    room = max(style.limit - byte_size(text) - 2, 30)

    case is_binary(bits) and string(bits, room) do
      false ->
        items(text <> "<<", bytes(bits, style.items), :text, 0, byte_size(bits), style) <> ">>"

      string ->
        <<text::binary, ?", string::binary, ?">>
    end
  end

  defp add(text, scalar, _style), do: text <> scalar(scalar)

  defp string(binary, room) do
    ending =
      cond do
        not Text.longer?(binary, room) -> ""
        byte_size(binary) > @measured -> @cut
        true -> cut(Text.size(binary))
      end

    start = if ending == "", do: binary, else: Text.take(binary, room - Text.size(ending))
    escaped = Text.escape(start)

    cond do
      byte_size(escaped) != byte_size(start) and not String.printable?(start) -> false
      ending == "" -> escaped
      true -> escaped <> ending
    end
  end

  defp cut(nil), do: @cut
  defp cut(count), do: "#{@cut}(len #{count})"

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

  @doc "An atom as source spells it."
  @spec atom(atom) :: binary
  def atom(atom) when atom in [nil, true, false], do: Atom.to_string(atom)

  def atom(atom) do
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
    do: "~r/#{Text.take(source, @measured)}/"

  defp literal(%{__struct__: Decimal, sign: sign, coef: digits, exp: exponent})
       when is_integer(sign) and is_integer(digits) and is_integer(exponent),
       do: "Decimal<#{scalar(sign * digits)}e#{exponent}>"

  defp literal(_struct), do: nil

  defp map(text, map, style) do
    pairs = pairs(map, style)
    kind = if keywords?(pairs, style.items), do: :keyword, else: :arrow
    items(text <> "%{", pairs, kind, 0, map_size(map), style) <> "}"
  end

  # Newer runtimes order a small map's atom keys differently from run to run.
  defp pairs(map, _style) when map_size(map) <= 32, do: :lists.keysort(1, :maps.to_list(map))
  defp pairs(map, style), do: first_pairs(:maps.next(:maps.iterator(map)), style.items + 1)
  defp first_pairs(next, left) when next == :none or left == 0, do: []

  defp first_pairs({key, value, rest}, left),
    do: [{key, value} | first_pairs(:maps.next(rest), left - 1)]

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

  # `count` is how many there are in all. A list's is found only if it is cut.
  defp items(text, [], _kind, done, count, _style) when count in [nil, done], do: text

  defp items(text, rest, _kind, done, count, %{items: most})
       when rest == [] or (done == most and is_list(rest)),
       do: text <> if(done == 0, do: "", else: ", ") <> cut(count || measure(rest, done))

  defp items(text, [item | rest], kind, done, count, style) do
    text = if done == 0, do: text, else: text <> ", "
    items(item(text, item, kind, style), rest, kind, done + 1, count, style)
  end

  defp items(text, improper, _kind, _done, _count, style), do: put(text <> " | ", improper, style)

  defp measure([_ | rest], count) when count < @measured, do: measure(rest, count + 1)
  defp measure(rest, count), do: if(rest == [], do: count)

  defp item(text, {label, []}, %{}, _style), do: <<text::binary, label::binary, @masked>>

  defp item(text, {label, [key]}, %{} = struct, style),
    do: put(text <> label, :erlang.map_get(key, struct), style)

  defp item(text, {key, value}, :keyword, style),
    do: field(<<text::binary, key(key)::binary, " ">>, key, value, style)

  defp item(text, {key, value}, :arrow, style),
    do: field(put(text, key, style) <> " => ", key, value, style)

  defp item(text, ready, :text, _style), do: text <> ready
  defp item(text, term, _kind, style), do: put(text, term, style)

  defp field(text, key, value, style) do
    if Secrets.named?(style.secrets, key), do: text <> @masked, else: put(text, value, style)
  end
end
