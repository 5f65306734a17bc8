defmodule Probes do
  @moduledoc false
  @compile options
  # Compile time, under `run`. The source has placeholders before statements, round conditions and
  # round anonymous functions. They become probes when the function's body is expanded, since only
  # then is it known which variables are in scope and which calls are macros.

  @step :__ouroboros_step__
  @branch :__ouroboros_branch__
  @function :__ouroboros_fn__

  @doc "A clause's body, to be expanded later."
  @spec body(module, map, tuple, [Macro.t()], Macro.t(), keyword) :: Macro.t()
  def body(helper, site, mfa, values, body, meta) do
    about = :erlang.term_to_binary({site, mfa})

    {:__block__, [],
     [{:require, meta, [helper]}, later(helper, {:clause, about}, {values, body}, meta)]}
  end

  defp later(helper, what, code, meta), do: {{:., meta, [helper, :probe]}, meta, [what, code]}

  @doc "What the helper's macro `probe` expands to."
  @spec expand(Macro.t(), Macro.t(), module, Macro.Env.t()) :: Macro.t()
  def expand({:clause, about}, {values, body}, helper, env) do
    {site, mfa} = :erlang.binary_to_term(about)
    recorded(site, mfa, values, body, [line: env.line], context(helper, env, body))
  end

  def expand({:locals, names}, line, _helper, env) do
    names = for name <- names, Macro.Env.has_var?(env, {name, nil}), do: name
    {:{}, [], [line, names, for(name <- names, do: {name, [generated: true], nil})]}
  end

  def expand({:watch, text}, {params, values}, _helper, env),
    do: Watches.reader(text, params, values, env)

  # The block of a test or a setup. ExUnit ends a test with `:ok`, so its last call is no tail call.
  def expand(mark, [{:do, _} | _] = block, helper, env) do
    site = anonymous_site([], mark)
    {name, arity} = env.function || {nil, 0}

    block =
      if site.flow == :none,
        do: block,
        else: Keyword.update!(block, :do, &stepped(&1, site.statements))

    body = Rewrite.run(block, line: env.line)
    body = if site.block == :test, do: {:__block__, [], [body, :ok]}, else: body

    recorded(
      site,
      {env.module, name, arity},
      [],
      body,
      [line: env.line],
      context(helper, env, body)
    )
  end

  def expand(mark, function, helper, env),
    do: anonymous(mark, function, context(helper, env, function))

  defp stepped({:__block__, meta, statements}, lines) do
    {statements, _} =
      Enum.flat_map_reduce(statements, lines, fn statement, lines ->
        line =
          Enum.min(for({_, meta, _} <- Macro.prewalker(statement), do: meta[:line]), fn -> nil end)

        if line in lines,
          do: {[{@step, [line: line], [line]}, statement], lines -- [line]},
          else: {[statement], lines}
      end)

    {:__block__, meta, statements}
  end

  defp stepped(only, lines), do: stepped({:__block__, [], [only]}, lines)

  # A probe reads only variables that the code reads too, or the compiler would miss an unused one.
  defp context(helper, env, code) do
    bound = for {name, nil} <- Macro.Env.vars(env), do: name
    read = for {name, count} <- Enum.frequencies(bound ++ variables(code)), count > 1, do: name

    imports? =
      Enum.any?(
        Macro.prewalker(code),
        &match?({word, _, [_ | _]} when word in [:import, :require, :use], &1)
      )

    %{helper: helper, env: env, read: read, imports?: imports?, site: nil, names: []}
  end

  defp variables(code) do
    for {name, _, nil} when is_atom(name) <- Macro.prewalker(code),
        not String.starts_with?("#{name}", "_"),
        do: name
  end

  defp recorded(site, mfa, values, body, meta, context) do
    names = Enum.filter(Enum.uniq(variables([values, body])), &(&1 in context.read))
    {body, gaps} = walk(body, [], %{context | site: site, names: names})

    watches =
      for text <- site[:watch] || [],
          do: {text, later(context.helper, {:watch, text}, {site.params, values}, meta)}

    # Clauses that differ only in their gaps must each be described.
    site =
      if gaps == [],
        do: site,
        else: Map.merge(site, %{gaps: gaps, key: :"#{site.key}_#{:erlang.phash2(gaps)}"})

    Rewrite.recorded(context.helper, site, mfa, values, body, meta, watches)
  end

  defp walk({@step, meta, [line]}, gaps, %{helper: helper, site: site} = context) do
    position = later(helper, {:locals, context.names}, line, meta)

    {probe(context, if(site.flow == :lines, do: :step, else: :flag), line, [position], meta),
     gaps}
  end

  defp walk({@branch, meta, [line, condition]}, gaps, context) do
    {condition, gaps} = walk(condition, gaps, context)
    {probe(context, :branch, line, [context.site.flow == :lines, condition], meta), gaps}
  end

  defp walk({@function, _, [mark, function]}, gaps, context),
    do: {anonymous(mark, function, context), gaps}

  defp walk({form, meta, parts} = call, gaps, context) when is_list(parts) do
    if marked?(call) and macro?(call, context) do
      strip(call, gaps)
    else
      {[form | parts], gaps} = walk([form | parts], gaps, context)
      {{form, meta, parts}, gaps}
    end
  end

  defp walk({left, right}, gaps, context) do
    {[left, right], gaps} = walk([left, right], gaps, context)
    {{left, right}, gaps}
  end

  defp walk(list, gaps, context) when is_list(list),
    do: Enum.map_reduce(list, gaps, &walk(&1, &2, context))

  defp walk(leaf, gaps, _context), do: {leaf, gaps}

  defp probe(%{helper: helper, site: site}, name, line, arguments, meta),
    do:
      {{:., meta, [helper, name]}, meta, [Rewrite.flags(), Coverage.slot(site, line) | arguments]}

  defp marked?(code),
    do:
      Enum.any?(
        Macro.prewalker(code),
        &match?({word, _, [_ | _]} when word in [@step, @branch, @function], &1)
      )

  # Whether a call may read its arguments as code. What the body itself imports is not known yet.
  defp macro?({:|>, _, [_, call]}, context), do: macro?(call, context)

  defp macro?({{:., _, [{:__aliases__, _, _} = target, name]}, _, _}, %{env: env} = context) do
    module = Macro.expand(target, env)

    (context.imports? and module not in [Enum, Map, Stream]) or
      (module != Kernel and module in env.requires and function_exported?(module, :__info__, 1) and
         Keyword.has_key?(module.__info__(:macros), name))
  end

  defp macro?({name, _, parts}, %{env: env} = context) when is_atom(name) and is_list(parts) do
    cond do
      name == :dbg -> true
      name == :-> or Macro.special_form?(name, length(parts)) -> false
      Keyword.has_key?(env.macros[Kernel] || [], name) -> false
      context.imports? and Macro.classify_atom(name) == :identifier -> true
      Enum.any?(env.macros, &Keyword.has_key?(elem(&1, 1), name)) -> true
      true -> Enum.any?([:defmacro, :defmacrop], &Keyword.has_key?(own(env.module, &1), name))
    end
  end

  defp macro?(_other, _context), do: false

  defp own(module, kind),
    do: if(Module.open?(module), do: Module.definitions_in(module, kind), else: [])

  @doc "The code as it was written, and a gap for each anonymous function in it."
  @spec strip(Macro.t(), list) :: {Macro.t(), list}
  def strip(code, gaps) do
    Macro.postwalk(code, gaps, fn
      {@branch, _, [_line, condition]}, gaps ->
        {condition, gaps}

      {@function, _, [{_, {:{}, _, [_, line, _, probes]}}, function]}, gaps ->
        {function, [{probes[:name], line, "it is given to a macro, which may read it"} | gaps]}

      {:__block__, meta, [{@step, _, _} | _] = statements}, gaps ->
        case Enum.reject(statements, &match?({@step, _, _}, &1)) do
          [{word, _, [_]}] = only when word == :unquote_splicing ->
            {{:__block__, meta, only}, gaps}

          [only] ->
            {only, gaps}

          statements ->
            {{:__block__, meta, statements}, gaps}
        end

      {:__block__, meta, statements}, gaps when is_list(statements) ->
        {{:__block__, meta, Enum.reject(statements, &match?({@step, _, _}, &1))}, gaps}

      other, gaps ->
        {other, gaps}
    end)
  end

  defp anonymous_site(patterns, {detail, {:{}, _, [_, _, _, probes] = about}}),
    do: Rewrite.site(probes[:name], patterns, {detail, List.to_tuple(about)})

  defp anonymous(mark, {:&, meta, [body]}, context) do
    {body, arity} =
      Macro.prewalk(body, 0, fn
        {:&, _, [at]}, arity when is_integer(at) -> {argument(at), max(at, arity)}
        other, arity -> {other, arity}
      end)

    site = anonymous_site([], mark)

    body =
      if site.flow == :none, do: body, else: {:__block__, [], [{@step, meta, [site.line]}, body]}

    anonymous(
      mark,
      {:fn, meta, [{:->, meta, [Enum.map(1..arity//1, &argument/1), body]}]},
      context
    )
  end

  defp anonymous(mark, {:fn, meta, clauses}, context),
    do: {:fn, meta, Enum.map(clauses, &anonymous_clause(mark, &1, context))}

  defp anonymous_clause(mark, {:->, meta, [[{:when, at, parts}], body]}, context) do
    {patterns, guard} = Enum.split(parts, -1)
    {:->, _, [patterns, body]} = anonymous_clause(mark, {:->, meta, [patterns, body]}, context)
    {:->, meta, [[{:when, at, patterns ++ guard}], body]}
  end

  defp anonymous_clause(mark, {:->, meta, [patterns, body]}, context) do
    site = anonymous_site(patterns, mark)
    {patterns, values} = Rewrite.captured(patterns, site)
    mfa = {context.env.module, nil, length(patterns)}
    {:->, meta, [patterns, recorded(site, mfa, values, body, meta, context)]}
  end

  defp argument(at), do: {:"arg#{at}", [generated: true], __MODULE__}
end
