package dev.fermata.internal.bridge;

import dev.fermata.Coroutine;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Discardable;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the body of an adapted method as a frame of the task that awaits it. What the body sets in its context doesn't flow
 * back. It adds nothing to the depth of awaits.
 */
public class BodyCall<T extends @Nullable Object> extends Coroutine<T> implements Discardable {
    private final Consumer<? super T> onDiscard;
    private @Nullable Callable<? extends Coroutine<T>> body;
    private @Nullable Locals callersContext;

    protected BodyCall(Callable<? extends Coroutine<T>> body, Consumer<? super T> onDiscard) {
        this.body = body;
        this.onDiscard = onDiscard;
    }

    public static <T extends @Nullable Object> Coroutine<T> of(
            Callable<? extends Coroutine<T>> body, Consumer<? super T> onDiscard) {
        return new BodyCall<>(body, onDiscard);
    }

    /** Whether a cancel that is due strikes before the body starts. */
    protected boolean startsWork() {
        return true;
    }

    /** Called once the body has ended, while its context is still the task's. */
    protected void bodyEnded(Fiber fiber) {}

    @Override
    protected final @Nullable Object step(Fiber fiber) throws Throwable {
        Callable<? extends Coroutine<T>> unstarted = body;
        if (unstarted != null) {
            if (state != 0) {
                return takeOutcome();
            } else if (startsWork() && Fibers.isCancelDue(fiber)) {
                state = 1;
                return null;
            }
            body = null;
            callersContext = Locals.capture(fiber);
            try {
                Coroutine<T> work = unstarted.call();
                Object awaited =
                        startsWork() ? Scheduler.of(fiber).environment().body(work, onDiscard) : work;
                if (mustSuspendFor((Coroutine<?>) awaited, depth)) {
                    state = 1;
                    return null;
                }
            } catch (Throwable failure) {
                leave(fiber);
                throw failure;
            }
        }
        leave(fiber);
        return takeOutcome();
    }

    private void leave(Fiber fiber) {
        bodyEnded(fiber);
        Locals.switchTo(fiber, callersContext);
    }

    @Override
    public final void discard(@Nullable Object value) {
        Locals.runIn(callersContext, () -> onDiscard.accept(Unchecked.<T>cast(value)));
    }
}
