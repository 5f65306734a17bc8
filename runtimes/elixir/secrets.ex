defmodule Secrets do
  @moduledoc false
  @compile options
  # Which names hide their values.

  @type t :: nil | {shortest :: pos_integer, :binary.cp()}

  @words Enum.join(format[:SECRET_WORDS], ",")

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
