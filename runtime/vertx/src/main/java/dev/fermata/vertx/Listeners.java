package dev.fermata.vertx;

import io.vertx.core.Future;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Optional;

/** Counts the listeners of a pending future. Vert.x has no method for that, so this looks at the field that holds them. */
final class Listeners {
    private static final ClassValue<Optional<Field>> FIELD = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (field.getName().equals("listener") && field.trySetAccessible()) {
                        return Optional.of(field);
                    }
                }
            }
            return Optional.empty();
        }
    };

    private Listeners() {}

    /** Zero too if it can't tell, as on the module path. */
    static int count(Future<?> future) {
        Field field = FIELD.get(future.getClass()).orElse(null);
        if (field == null) {
            return 0;
        }
        // Vert.x guards the field with this lock.
        synchronized (future) {
            try {
                Object held = field.get(future);
                return held instanceof Collection<?> several ? several.size() : held == null ? 0 : 1;
            } catch (IllegalAccessException madeAccessible) {
                throw new LinkageError(field.toString(), madeAccessible);
            }
        }
    }
}
