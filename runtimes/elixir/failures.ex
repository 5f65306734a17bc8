defmodule Failures do
  @moduledoc false
  @compile options
  # ExUnit's failures as `fail` records.

  @characters format[:MESSAGE_CHARACTERS]
  @frames format[:STACK_FRAMES]
  @absent :ex_unit_no_meaningful_value

  @doc "One record a failure. Files are named from `root`."
  @spec records([tuple], binary, map, binary, Values.style()) :: [iodata]
  def records(failures, id, test, root, style) do
    style = %{style | limit: div(@characters, 3), items: 100}
    own = Path.relative_to(test.tags.file, root)

    for {class, reason, stack} <- failures |> Enum.flat_map(&single/1) |> Enum.take(20) do
      frames = stack |> Enum.flat_map(&place(&1, root)) |> Enum.take(@frames)
      {file, line} = List.keyfind(frames, own, 0, {own, test.tags.line})
      message = Text.clip(message(class, reason, stack, style), @characters)

      {_, [message, file | files]} =
        Text.fit([message, file | Enum.map(frames, &elem(&1, 0))], 3600)

      stack = Enum.join(Enum.zip_with(files, frames, &~s(["#{&1}",#{elem(&2, 1)}])), ",")

      ~s({"p":"fail","te":"#{id}","message":"#{message}","file":"#{file}","line":#{line},"stack":[#{stack}]}\n)
    end
  end

  defp single({_, %{__struct__: ExUnit.MultiError, errors: errors}, _}), do: errors

  defp single({{:EXIT, _}, {reason, [{_, _, _, _} | _] = stack}, _}),
    do: [{:error, reason, stack}]

  defp single({{:EXIT, _}, reason, stack}), do: [{:exit, reason, stack}]
  defp single(failure), do: [failure]

  # A frame's file is relative to the application that was being built.
  defp place({module, _, _, place}, root) do
    with file when file != nil <- place[:file],
         line when is_integer(line) <- place[:line],
         source = :erlang.module_loaded(module) && module.module_info(:compile)[:source],
         path =
           if(source && :lists.suffix(to_charlist(file), source),
             do: "#{source}",
             else: Path.expand("#{file}")
           ),
         true <- String.starts_with?(path, root <> "/") and File.regular?(path) do
      [{Path.relative_to(path, root), line}]
    else
      _elsewhere -> []
    end
  end

  defp place(_entry, _root), do: []

  defp message(:error, %{__struct__: ExUnit.AssertionError} = error, _stack, style) do
    # In a match, the left side is the pattern.
    left = if is_atom(error.context), do: &Values.show(&1, style), else: &code/1

    parts = [
      {"", error.message, &String.trim/1},
      {"code: ", error.expr, &code/1},
      {"left: ", error.left, left},
      {"right: ", error.right, &Values.show(&1, style)},
      {"arguments: ", error.args,
       &Enum.map_join(&1, ", ", fn each -> Values.show(each, style) end)}
    ]

    Enum.join(
      for(
        {label, value, show} <- parts,
        value != @absent,
        do: label <> Text.clip(show.(value), style.limit)
      ),
      "\n"
    )
  catch
    _class, _reason -> "an assertion failed"
  end

  defp message(class, reason, stack, style),
    do: Errors.type(class, reason, stack) <> ": " <> Errors.message(class, reason, stack, style)

  defp code(text) when is_binary(text), do: text
  defp code(quoted), do: Macro.to_string(quoted)
end
