defmodule Watches do
  @moduledoc false
  @compile options
  # Watched expressions. They see a clause's variables, and each whole argument under its name.

  @doc "A function that reads the expression, or `nil` in a clause that lacks one of its variables."
  @spec reader(String.t(), [String.t()], [Macro.t()], Macro.Env.t()) :: Macro.t()
  def reader(text, params, values, env) do
    code = Code.string_to_quoted!(text, line: env.line)
    arguments = Map.new(Enum.zip(params, values))
    missing = for name <- free(code), not Macro.Env.has_var?(env, {name, nil}), do: name

    if Enum.all?(missing, &is_map_key(arguments, "#{&1}")) do
      bindings = for name <- missing, do: {:=, [], [{name, [], nil}, arguments["#{name}"]]}
      {:fn, [], [{:->, [], [[], {:__block__, [], bindings ++ [code]}]}]}
    end
  end

  @doc "Why an expression cannot compile, given the words of the function's heads and of its file."
  @spec fault(String.t(), [String.t()], [String.t()]) :: String.t() | nil
  def fault(text, variables, words) do
    case Code.string_to_quoted(text) do
      {:ok, code} ->
        builtin = Keyword.keys(Kernel.__info__(:functions) ++ Kernel.__info__(:macros))

        calls =
          for {name, _, parts} when is_atom(name) and is_list(parts) <- Macro.prewalker(code),
              Macro.classify_atom(name) == :identifier and name not in [:when | builtin],
              not Macro.special_form?(name, length(parts)) and "#{name}" not in words,
              do: "undefined function #{name}"

        List.first(
          for(name <- free(code), "#{name}" not in variables, do: "undefined variable #{name}") ++
            calls
        )

      {:error, _} ->
        "syntax error"
    end
  end

  defp free(code) do
    bound =
      for {word, _, [pattern, _]} when word in [:->, :<-, :=] <- Macro.prewalker(code),
          do: pattern

    Enum.uniq(variables(code)) -- variables(bound)
  end

  defp variables(code) do
    code = Macro.prewalk(code, &with({:"::", _, [value, _type]} <- &1, do: [value]))
    code = Macro.prewalk(code, &with({:&, _, [{:/, _, [{_, _, nil}, _]}]} <- &1, do: nil))
    for {name, _, nil} <- Macro.prewalker(code), not String.starts_with?("#{name}", "_"), do: name
  end
end
