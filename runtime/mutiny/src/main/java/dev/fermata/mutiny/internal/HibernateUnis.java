package dev.fermata.mutiny.internal;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.groups.UniCreate;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Recognizes the Unis that stand for Hibernate Reactive's work on a connection, as they are made. */
final class HibernateUnis {
    private static final ClassValue<Optional<Field>> EXECUTORS = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> uni) {
            return Stream.of(uni.getSimpleName().equals("UniRunSubscribeOn") ? uni.getDeclaredFields() : new Field[0])
                    .filter(field -> field.getType() == Executor.class && field.trySetAccessible())
                    .findFirst();
        }
    };

    /** Spares a program without Hibernate the look at the stack. A session is opened before it is used. */
    @SuppressWarnings("NonFinalStaticField")
    private static volatile boolean isInUse;

    private HibernateUnis() {}

    static boolean isInUse() {
        return isInUse;
    }

    /** A call that begins when it is subscribed to. It has {@code runSubscriptionOn} with Hibernate's executor, or Quarkus's. */
    static boolean isCall(Uni<?> uni) {
        Field executor = EXECUTORS.get(uni.getClass()).orElse(null);
        try {
            boolean isCall = executor != null
                    && isHibernates(executor.get(uni).getClass().getName());
            if (isCall && !isInUse) {
                isInUse = true;
            }
            return isCall && !opensASession();
        } catch (IllegalAccessException e) {
            throw new LinkageError("The field was made accessible", e);
        }
    }

    /** That only waits for the pool. Hibernate must get its cancel, and then gives back the connection when it comes. */
    private static boolean opensASession() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> isHibernates(frame.getClassName()))
                        .limit(2)
                        .map(StackWalker.StackFrame::getMethodName)
                        .anyMatch(Set.of("openSession", "openStatelessSession")::contains));
    }

    /**
     * Work that has begun already, such as a transaction's last flush and its commit. Only the stack tells: Hibernate calls
     * {@code completionStage} with a stage, and that calls its overload for a supplier.
     */
    static boolean isUnderWay(Uni<?> uni) {
        if (!isInUse || !uni.getClass().getName().endsWith(".UniCreateFromCompletionStage")) {
            return false;
        }
        String factory = UniCreate.class.getName();
        List<String> makers = StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .dropWhile(name -> !name.equals(factory))
                        .limit(3)
                        .toList());
        return makers.size() == 3 && makers.get(1).equals(factory) && isHibernates(makers.get(2));
    }

    private static boolean isHibernates(String className) {
        return className.contains(".hibernate.reactive.");
    }
}
