defmodule Errors do
  @moduledoc false
  @compile options
  # What was raised, thrown or exited with, as text.

  @not_captured format[:NOT_CAPTURED_MARKER]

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

  @doc "The type of what was raised, thrown or exited with."
  @spec type(atom, term, list) :: binary
  def type(:error, reason, stack) do
    Values.atom(Exception.normalize(:error, reason, stack).__struct__)
  catch
    _class, _reason -> "ErlangError"
  end

  def type(class, _reason, _stack), do: Atom.to_string(class)

  @doc "Its message. This alone may run code of the program's."
  @spec message(atom, term, list, Values.style()) :: binary
  def message(:error, reason, stack, style) do
    explained = explain(Exception.normalize(:error, reason, stack), style)
    Text.clip(explained <> unmatched(reason, stack, style), style.limit)
  catch
    _class, _reason -> @not_captured
  end

  def message(_class, reason, _stack, style), do: Values.show(reason, style)

  # A call that matches no clause has no record of its own, so its arguments are told here.
  defp unmatched(:function_clause, [{module, name, [_ | _] = values, _} | _], style) do
    function = {name, length(values)}

    with true <- :erlang.module_loaded(module),
         [%{^function => bound}] <- module.module_info(:attributes)[:ouroboros_names] do
      masks = Secrets.masks(style.secrets, bound)
      ", given " <> Enum.join(Values.arguments(values, masks, style), ", ")
    else
      _not_wrapped -> ""
    end
  end

  defp unmatched(_reason, _stack, _style), do: ""

  defp explain(%{__struct__: KeyError, message: nil, key: key, term: term}, style) do
    place = if term == nil, do: "", else: " in: " <> Values.show(term, style)
    "key #{Values.show(key, style)} not found#{place}"
  end

  defp explain(%{__struct__: Protocol.UndefinedError, protocol: name, value: value}, style),
    do: "protocol #{Values.atom(name)} not implemented for #{Values.show(value, style)}"

  defp explain(%{__struct__: type} = exception, style) do
    case @holding_terms do
      %{^type => {phrase, field}} -> phrase <> Values.show(Map.get(exception, field), style)
      _ -> Exception.message(exception)
    end
  end
end
