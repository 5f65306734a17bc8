defmodule Numerals do
  @moduledoc "Writes page numbers in Roman numerals."
  @letters [{100, "C"}, {90, "XC"}, {50, "L"}, {40, "XL"}, {10, "X"}, {5, "V"}, {1, "I"}]

  @spec largest(integer) :: {integer, String.t()}
  def largest(number), do: Enum.find(@letters, &(elem(&1, 0) <= number))

  @spec spell(integer) :: String.t()
  def spell(number) do
    {value, letter} = largest(number)
    if number == value, do: letter, else: letter <> spell(number - value)
  end

  @spec check(integer) :: integer
  def check(number) do
    if number < 1, do: raise(ArgumentError, "no numeral for #{number}"), else: number
  end

  @spec thousands(integer) :: String.t()
  def thousands(number), do: String.duplicate("M", div(number, 1000))

  @spec preface(String.t()) :: String.t()
  def preface(numeral), do: String.downcase(numeral)

  @spec pad(String.t(), integer) :: String.t()
  def pad(numeral, width), do: String.pad_leading(numeral, width)

  @spec label(integer) :: String.t()
  def label(page) do
    cond do
      check(page) >= 1000 -> thousands(page)
      page < 20 -> preface(spell(page))
      true -> spell(page)
    end
  end

  @spec main(integer) :: :ok
  def main(steps) do
    {_, ink} =
      Enum.reduce(1..steps, {1, 0}, fn _, {state, ink} ->
        state = rem(state * 75, 65537)

        try do
          {state, ink + byte_size(label(rem(state, 70) - 8))}
        rescue
          ArgumentError -> {state, ink}
        end
      end)

    IO.puts("ink #{ink}")
  end
end

Numerals.main(String.to_integer(hd(System.argv())))
