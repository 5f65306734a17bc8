defmodule Rewrite do
  @moduledoc false
  @compile options
  # Compile time. A clause keeps its head, so dispatch is as it was:
  #
  #     def first([head | _]), do: head
  #     def first([head | _] = arg1), do: OuroborosRuntime.call(site, [arg1], fn _ -> head end)

  @shared shared

  @typedoc """
  What a mark says: the detail, then the function's file, line and parameters. Under `run` a
  keyword list of probes follows.
  """
  @type mark :: {:trace | :minimal, tuple}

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
    helper = borrower |> Module.split() |> Enum.drop(-1) |> Module.concat()
    definer = &{kind, [line: env.line], &1}

    definition =
      if fragments?(head) or not is_list(body) do
        # The head is known only when the module's body runs.
        parts = [Macro.unique_var(:head, __MODULE__), Macro.unique_var(:body, __MODULE__)]
        given = Macro.escape([head, body, mark, env.module, helper], unquote: true)

        quote do
          unquote(parts) = unquote(borrower).clause(unquote_splicing(given))
          unquote(definer.(for part <- parts, do: {:unquote, [], [part]}))
        end
      else
        definer.(clause(head, body, mark, env.module, helper))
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
  @spec clause(Macro.t(), Macro.t(), mark, module, module) :: [Macro.t()]
  def clause({:when, meta, [call, guard]}, body, mark, module, helper) do
    [call, body] = clause(call, body, mark, module, helper)
    [{:when, meta, [call, guard]}, body]
  end

  def clause({name, meta, patterns}, [{_, _} | _] = body, mark, module, helper)
      when is_atom(name) do
    patterns = if is_list(patterns), do: patterns, else: []
    site = site("#{inspect(module)}.#{name}/#{length(patterns)}", patterns, mark)
    if not site.minimal?, do: keep_names(module, {name, length(patterns)}, site.bound)
    {patterns, values} = captured(patterns, site)
    mfa = {module, name, length(patterns)}
    [{name, meta, patterns}, [do: Hooks.body(helper, site, mfa, values, run(body, meta), meta)]]
  end

  def clause(head, body, _mark, _module, _helper), do: [head, body]

  @doc "The expression for a `do` block, which may have `rescue` and the like."
  @spec run(keyword, keyword) :: Macro.t()
  def run([do: only], _meta), do: only
  def run(body, meta), do: {:try, meta, [body]}

  @doc "The patterns with each whole value bound, and those values."
  @spec captured([Macro.t()], map) :: {[Macro.t()], [Macro.t()]}
  def captured(patterns, %{minimal?: true}), do: {patterns, []}

  def captured(patterns, _site),
    do: patterns |> Enum.with_index(1) |> Enum.map(&capture/1) |> Enum.unzip()

  @doc "The call of the helper that runs `body`, in which the probes use the variable `flags`."
  @spec recorded(module, map, tuple, [Macro.t()], Macro.t(), keyword, Macro.t()) :: Macro.t()
  def recorded(helper, site, mfa, values, body, meta, watches \\ []) do
    closure = {:fn, meta, [{:->, meta, [[flags()], body]}]}

    {{:., meta, [helper, :call]}, meta,
     [Macro.escape({site.key, mfa, site}), values, closure, watches]}
  end

  @doc "The variable that holds where a call flags its statements."
  @spec flags() :: Macro.t()
  def flags, do: {:flags, [generated: true], __MODULE__}

  # The compiled module keeps the names of all clauses, to mask a call that matches none.
  defp keep_names(module, function, bound) do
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

  @doc "All that is known of a clause before it runs."
  @spec site(String.t(), [Macro.t()], mark) :: map
  def site(name, patterns, {detail, about}) do
    [file, line, params | more] = Tuple.to_list(about)
    probes = Map.new(List.first(more, []))
    params = String.split(params)

    params =
      if length(params) == length(patterns),
        do: params,
        else: for(at <- 1..length(patterns)//1, do: "arg#{at}")

    bound = Enum.zip_with(params, patterns, &[&1 | bound(&2)])
    # One `def` can make many functions, so the reference is made here, where the name is known.
    ref =
      if probes[:name] == name,
        do: probes.ref,
        else: digest([file, name, "#{line} #{detail}" | params])

    key = String.to_atom("#{@shared}_" <> digest([ref | Enum.map(bound, &Enum.join(&1, " "))]))

    known = %{
      key: key,
      ref: ref,
      name: name,
      file: file,
      line: line,
      params: params,
      bound: bound
    }

    probes |> Map.merge(known) |> Map.put(:minimal?, detail == :minimal)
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
