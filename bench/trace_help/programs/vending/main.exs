defmodule Vending do
  @moduledoc "Sells snacks and gives change."

  @spec price(atom) :: integer
  def price(snack) do
    %{gum: 35, nuts: 80, soup: 125}[snack] || raise(ArgumentError, "no #{snack} here")
  end

  @spec change(integer, integer) :: integer
  def change(paid, cost) do
    if paid < cost, do: raise("#{cost - paid} short"), else: paid - cost
  end

  @spec coins(integer) :: [integer]
  def coins(amount) do
    case Enum.find([50, 20, 5], &(&1 <= amount)) do
      nil -> []
      coin -> [coin | coins(amount - coin)]
    end
  end

  @spec voucher(integer) :: String.t()
  def voucher(amount), do: "owed #{amount}"

  @spec restock(atom) :: {atom, integer}
  def restock(snack), do: {snack, 12}

  @spec buy(atom, integer) :: [integer] | String.t()
  def buy(snack, paid) do
    owed = change(paid, price(snack))
    if owed > 500, do: voucher(owed), else: coins(owed)
  end

  @spec main(integer) :: :ok
  def main(steps) do
    {_, given} =
      Enum.reduce(1..steps, {37, 0}, fn _, {state, given} ->
        state = rem(state * 75, 65537)
        snack = elem({:gum, :nuts, :soup, :gum, :nuts, :gum, :cake}, rem(state, 7))

        try do
          {state, given + length(buy(snack, 60 + rem(state, 24) * 5))}
        rescue
          _ -> {state, given}
        end
      end)

    IO.puts("coins #{given}")
  end
end

Vending.main(String.to_integer(hd(System.argv())))
