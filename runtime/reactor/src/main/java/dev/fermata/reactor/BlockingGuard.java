package dev.fermata.reactor;

import dev.fermata.adapter.Adapters;

/** Tells Reactor not to block a loop's thread. A Mono that is subscribed to there would need that very thread to end. */
final class BlockingGuard {
    /** The predicate's caller is Schedulers, a few frames above whoever asked. */
    private static final int FRAMES_TO_ASKER = 12;

    private BlockingGuard() {}

    /** Answers Reactor's question. Where Reactor asks because it is about to block, its refusal would name no remedy. */
    static boolean mustNotBlock(Thread thread) {
        if (!thread.equals(Thread.currentThread()) || !Adapters.isLoopThread()) {
            return false;
        }
        if (isAboutToBlock()) {
            throw new IllegalStateException("A blocking wait such as block() is not supported in thread "
                    + thread.getName()
                    + ", because it would stop the Fermata loop that runs there. In an @Async method,"
                    + " write await(mono) or awaitEach(iterate(flux)). Wrap code that has to block in toThread(...).");
        }
        return true;
    }

    private static boolean isAboutToBlock() {
        return StackWalker.getInstance()
                .walk(frames -> frames.limit(FRAMES_TO_ASKER)
                        .anyMatch(frame -> frame.getClassName().startsWith("reactor.core.publisher.Blocking")));
    }
}
