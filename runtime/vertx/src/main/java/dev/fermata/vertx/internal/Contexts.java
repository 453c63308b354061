package dev.fermata.vertx.internal;

import static java.lang.invoke.MethodType.methodType;

import io.vertx.core.Closeable;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * What Fermata needs of {@code ContextInternal}, which is no API and is in another package in each major version. The handles
 * are constants, so a call costs what a direct one does.
 */
public final class Contexts {
    private static final @Nullable Class<?> INTERNAL = findInternal();

    /** The first method that isn't there. */
    private static @Nullable String missing;

    private static final MethodHandle BEGIN = find("beginDispatch", methodType(void.class));
    private static final MethodHandle END = find("endDispatch", methodType(void.class, Context.class), INTERNAL);
    private static final MethodHandle UNWRAP = find("unwrap", methodType(Context.class));
    private static final MethodHandle PROMISE = find("promise", methodType(Promise.class));
    private static final MethodHandle EVENT_LOOP = find("nettyEventLoop", methodType(ScheduledExecutorService.class));
    private static final MethodHandle THREADING = find("threadingModel", methodType(Enum.class));
    private static final MethodHandle CLOSE_FUTURE = find("closeFuture", methodType(Object.class));
    private static final MethodHandle REPORT =
            find("reportException", methodType(void.class, Throwable.class), Throwable.class);
    private static final MethodHandle EMIT =
            find("emit", methodType(void.class, Object.class, Handler.class), Object.class, Handler.class);

    private static final boolean IS_SUPPORTED = missing == null;

    private Contexts() {}

    private static @Nullable Class<?> findInternal() {
        for (String name : List.of("io.vertx.core.internal.ContextInternal", "io.vertx.core.impl.ContextInternal")) {
            try {
                return Class.forName(name, false, Context.class.getClassLoader());
            } catch (ClassNotFoundException otherVersion) {
                // Try the next.
            }
        }
        return null;
    }

    private static MethodHandle find(String name, MethodType used, @Nullable Class<?>... declared) {
        MethodType type = used.insertParameterTypes(0, Context.class);
        try {
            if (INTERNAL != null) {
                return MethodHandles.lookup()
                        .unreflect(INTERNAL.getMethod(name, declared))
                        .asType(type);
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError otherVersion) {
            // It is refused at first use.
        }
        missing = missing == null ? name : missing;
        return MethodHandles.empty(type);
    }

    /** Throws unless this version's context can be carried. Call it before any other method. */
    public static void checkSupported() {
        if (!IS_SUPPORTED) {
            throw new IllegalStateException("Fermata can't carry the context of this version of Vert.x, which has no"
                    + " ContextInternal." + missing + "() that it can call. Use Vert.x 4.5 or 5, or a newer Fermata.");
        }
    }

    /** Sets the thread's context and class loader. A dispatch keeps no stack, so the calls needn't come in pairs. */
    static void enter(Context context) {
        try {
            BEGIN.invokeExact(context);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** Leaves the thread without a context. */
    static void leave(Context current) {
        try {
            END.invokeExact(current, (Context) null);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** The context that this one is a duplicate of, or else itself. */
    static Context root(Context context) {
        try {
            return (Context) UNWRAP.invokeExact(context);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** Whether its handlers run one at a time on the threads of a pool, or on virtual threads. */
    static boolean isWorker(Context context) {
        try {
            String model = ((Enum<?>) THREADING.invokeExact(context)).name();
            return model.equals("WORKER") || model.equals("VIRTUAL_THREAD");
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** What stands for its verticle instance, or for its {@code Vertx} if it has none. */
    static Object closeFuture(Context context) {
        try {
            return (Object) CLOSE_FUTURE.invokeExact(context);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** Returns false if that has closed. The context's own method doesn't tell. */
    static boolean addCloseHook(Object closeFuture, Closeable hook) {
        try {
            return (Boolean)
                    closeFuture.getClass().getMethod("add", Closeable.class).invoke(closeFuture, hook);
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
    }

    /** A promise whose listeners run on the context, if there is one. */
    @SuppressWarnings("unchecked") // It is new.
    public static <T extends @Nullable Object> Promise<T> promise(@Nullable Context context) {
        try {
            return context == null ? Promise.promise() : (Promise<T>) PROMISE.invokeExact(context);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** The event loop behind a context of any kind. */
    public static ScheduledExecutorService eventLoop(Context context) {
        try {
            return (ScheduledExecutorService) EVENT_LOOP.invokeExact(context);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** Passes a failure to the context's exception handler. */
    public static void report(Context context, Throwable reported) {
        try {
            REPORT.invokeExact(context, reported);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    /** Calls the handler on the context: at once on its own thread, and otherwise soon. */
    public static <T> void emit(Context context, T event, Handler<T> handler) {
        try {
            EMIT.invokeExact(context, (Object) event, handler);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException own ? own : new IllegalStateException(failure);
    }
}
