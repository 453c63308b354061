package dev.fermata.internal.context;

import dev.fermata.ContextCarrier;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JVM's context carriers. The list only grows, so a task's states belong to as many of the first ones. */
public final class Carriers {
    /** Stands for the state of a carrier that failed to capture it. */
    private static final Object UNKNOWN = new Object();

    /** Stands for an empty state. */
    static final Object BLANK = new Object();

    private static volatile ContextCarrier<?>[] all = {};

    /** The indexes of those that apply to subscribers. */
    private static volatile int[] ofSubscribers = {};

    @SuppressWarnings("rawtypes")
    private static final ServiceFinder<ContextCarrier> SERVICES = new ServiceFinder<>(
            ContextCarrier.class,
            Carriers::add,
            "dev.fermata.vertx.internal.VertxContextCarrier",
            "dev.fermata.context.LibraryCarriers");

    private Carriers() {}

    /** Adds those that the calling thread's application provides. */
    public static void searchApplication() {
        SERVICES.searchApplication();
    }

    /** Does nothing for one that it has. */
    public static synchronized void add(ContextCarrier<?> carrier) {
        if (carrier.isAvailable() && !Arrays.asList(all).contains(carrier)) {
            ContextCarrier<?>[] more = Arrays.copyOf(all, all.length + 1);
            more[all.length] = carrier;
            all = more;
            Scheduler.carryContexts();
            ContextSwapper.added(more.length - 1);
            if (carrier.appliesToSubscribers()) {
                int[] indexes = Arrays.copyOf(ofSubscribers, ofSubscribers.length + 1);
                indexes[indexes.length - 1] = more.length - 1;
                ofSubscribers = indexes;
            }
        }
    }

    public static void add(ThreadLocal<?> local) {
        add(new OfThreadLocal<>(local));
    }

    static boolean appliesToSubscribers(int index) {
        for (int other : ofSubscribers) {
            if (other == index) {
                return true;
            }
        }
        return false;
    }

    /** The index of the first carrier of that class, or -1. */
    public static int indexOf(Class<?> type) {
        return Stream.of(all).map(Object::getClass).toList().indexOf(type);
    }

    static int[] ofSubscribers() {
        return ofSubscribers;
    }

    static boolean isReal(@Nullable Object state) {
        return state != UNKNOWN && state != BLANK;
    }

    static int count() {
        return all.length;
    }

    static @Nullable Object capture(int index) {
        try {
            return all[index].capture();
        } catch (Throwable failure) {
            report(index, failure);
            return UNKNOWN;
        }
    }

    /** Installs a state in place of the one that has just been captured. */
    @SuppressWarnings("NullAway") // On JDK 17 it can't see that a state may be null.
    static void replace(int index, @Nullable Object captured, @Nullable Object state) {
        if (state != captured && state != UNKNOWN) {
            try {
                if (state == BLANK) {
                    all[index].clear();
                } else {
                    Unchecked.<ContextCarrier<@Nullable Object>>cast(all[index]).install(state);
                }
            } catch (Throwable failure) {
                report(index, failure);
            }
        }
    }

    private static void report(int index, Throwable failure) {
        Scheduler scheduler = Scheduler.running();
        if (scheduler != null) {
            scheduler
                    .hooks()
                    .report("The context carrier " + all[index].getClass().getName() + " failed", failure, null);
        } else {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
    }

    private record OfThreadLocal<T extends @Nullable Object>(ThreadLocal<T> local) implements ContextCarrier<T> {
        @Override
        public T capture() {
            return local.get();
        }

        @Override
        public void install(T state) {
            local.set(state);
        }

        @Override
        public void clear() {
            local.remove();
        }
    }
}
