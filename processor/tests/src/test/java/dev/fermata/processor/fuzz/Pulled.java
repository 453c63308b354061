package dev.fermata.processor.fuzz;

import dev.fermata.CancelledError;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/** A generator in blocking Java: its body runs on a thread of its own, in turns with its consumer. */
public final class Pulled {
    private static final ThreadLocal<Pulled> CURRENT = new ThreadLocal<>();

    private final Semaphore consumersTurn = new Semaphore(0);
    private final Semaphore generatorsTurn = new Semaphore(0);
    private Object item;
    private Throwable atEmit;
    private Throwable failure;

    public static void emit(Object item) {
        Pulled self = CURRENT.get();
        self.item = item;
        self.consumersTurn.release();
        self.generatorsTurn.acquireUninterruptibly();
        if (self.atEmit != null) {
            Pulled.<RuntimeException>raise(self.atEmit);
        }
    }

    /** The items that the call emits. */
    public <T> Iterable<T> of(Class<T> type, Callable<?> generator) {
        Thread thread = new Thread(() -> {
            CURRENT.set(this);
            generatorsTurn.acquireUninterruptibly();
            try {
                generator.call();
            } catch (Throwable e) {
                failure = e;
            }
            consumersTurn.release();
        });
        thread.setDaemon(true);
        thread.start();
        return () -> new Iterator<T>() {
            @Override
            public boolean hasNext() {
                resume(null);
                if (failure != null) {
                    Pulled.<RuntimeException>raise(failure);
                }
                return item != null;
            }

            @Override
            public T next() {
                return type.cast(item);
            }
        };
    }

    /** Stops the generator, for a loop that was left by this failure or by none. */
    public void stop(Throwable leftBy) {
        if (item == null) {
            return;
        }
        CancelledError stopping = new CancelledError();
        resume(stopping);
        if (item != null) {
            IllegalStateException misuse = new IllegalStateException();
            resume(misuse);
            failure = item != null ? misuse : failure;
        }
        if (failure == null || failure.equals(stopping)) {
            return;
        }
        if (leftBy != null && !(failure instanceof CancelledError)) {
            leftBy.addSuppressed(failure);
            return;
        }
        if (leftBy != null) {
            (leftBy instanceof CancelledError ? List.of(leftBy.getSuppressed()) : List.of(leftBy))
                    .forEach(failure::addSuppressed);
        }
        Pulled.<RuntimeException>raise(failure);
    }

    private void resume(Throwable thrownAtEmit) {
        item = null;
        atEmit = thrownAtEmit;
        generatorsTurn.release();
        consumersTurn.acquireUninterruptibly();
    }

    @SuppressWarnings("unchecked")
    private static <X extends Throwable> void raise(Throwable thrown) throws X {
        throw (X) thrown;
    }
}
