package example.support;

/** The sources of a small adapter and of a program that can't be compiled without finding it. */
public final class SupplierAdapter {
    public static final String ADAPTER = """
            import dev.fermata.*;
            import dev.fermata.annotations.*;
            import java.util.function.Supplier;

            public class Suppliers {
                public static <T> Coroutine<T> from(Supplier<T> supplier) { return Asyncio.result(supplier.get()); }

                @ReturnAdapter(via = "from")
                public static <T> Supplier<T> supplier(Coroutine<T> body) { return () -> Asyncio.run(body); }
            }
            """;

    /** It prints {@code soup}. */
    public static final String LUNCH = """
            class Lunch {
                @dev.fermata.annotations.Async
                static java.util.function.Supplier<String> cook() {
                    dev.fermata.Asyncio.await(dev.fermata.Asyncio.sleep(0));
                    return () -> "soup";
                }

                public static void main(String[] arguments) { System.out.print(cook().get()); }
            }
            """;

    private SupplierAdapter() {}
}
