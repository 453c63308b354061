package dev.fermata.context.probe;

import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.ContextStorage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.MDC;

/** Prints what two tasks and then the thread see in each library that is named. It loads no other. */
public final class Probe {
    private record Slot(Function<String, AutoCloseable> set, Supplier<String> get) {}

    private Probe() {}

    public static void main(String[] libraries) throws Exception {
        System.out.print(run(async(() -> "ran")));
        for (String library : libraries) {
            Slot slot = switch (library) {
                case "slf4j" -> Slf4j.slot();
                case "opentelemetry" -> OpenTelemetry.slot();
                case "grpc" -> Grpc.slot();
                default -> Micrometer.slot();
            };
            System.out.print(" " + run(gather(hold(slot, "a"), hold(slot, "b"))) + slot.get.get());
        }
        if (Boolean.getBoolean("io.opentelemetry.context.enableStrictContext")) {
            OpenTelemetry.failOnOpenScopes();
        }
    }

    @Async
    private static Coroutine<String> hold(Slot slot, String value) throws Exception {
        String held;
        AutoCloseable scope = slot.set.apply(value);
        try (scope) {
            await(sleep(0));
            held = slot.get.get();
        }
        await(sleep(0));
        return result(held + "/" + slot.get.get());
    }

    private static final class Slf4j {
        static Slot slot() {
            return new Slot(value -> MDC.putCloseable("id", value), () -> MDC.get("id"));
        }
    }

    private static final class OpenTelemetry {
        @SuppressWarnings("MustBeClosedChecker")
        static Slot slot() {
            ContextKey<String> key = ContextKey.named("id");
            return new Slot(
                    value -> Context.current().with(key, value).makeCurrent(),
                    () -> Context.current().get(key));
        }

        static void failOnOpenScopes() throws Exception {
            ((AutoCloseable) ContextStorage.get()).close();
        }
    }

    private static final class Grpc {
        static Slot slot() {
            io.grpc.Context.Key<String> key = io.grpc.Context.key("id");
            return new Slot(
                    value -> {
                        io.grpc.Context context = io.grpc.Context.current().withValue(key, value);
                        io.grpc.Context previous = context.attach();
                        return () -> context.detach(previous);
                    },
                    key::get);
        }
    }

    private static final class Micrometer {
        private static final ThreadLocal<String> ID = new ThreadLocal<>();

        static Slot slot() {
            ContextRegistry.getInstance().registerThreadLocalAccessor("id", ID);
            return new Slot(
                    value -> {
                        ID.set(value);
                        return ID::remove;
                    },
                    ID::get);
        }
    }
}
