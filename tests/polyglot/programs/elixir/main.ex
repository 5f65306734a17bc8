defmodule Main do
  def add(a, b), do: a + b

  def fib(n) when n < 2, do: n
  def fib(n), do: add(fib(n - 1), fib(n - 2))

  def greet(name), do: "hello " <> name

  def login(_user, password), do: String.length(password)

  def check(7777), do: raise("bad 7777")
  def check(n), do: n

  def scenario do
    add(2, 3)
    fib(4)
    greet("ada")
    login("ada", "hunter2")
    check(7777)
    0
  rescue
    RuntimeError -> 0
  end

  def worker(n) do
    Enum.each(0..499, &add(&1, n))
    n
  end

  def many do
    Enum.each(0..9999, fn i ->
      try do
        check(i)
      rescue
        RuntimeError -> 0
      end
    end)

    0
  end

  def spin(n), do: Stream.run(Stream.repeatedly(fn -> add(n, 1) end))

  def main do
    case System.argv() do
      ["calls"] ->
        scenario()

      ["threads"] ->
        Task.await_many(for(n <- 0..3, do: Task.async(fn -> worker(n) end)), :infinity)

      ["many"] ->
        many()

      ["spin"] ->
        spin(7)
    end

    IO.puts("done")
  end
end
