package dev.fermata.vertx;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether anybody reads an HTTP request or response. Vert.x has no method for that, so this looks at the fields that
 * hold its handlers. A stand-in would know without, but libraries cast a server's request to Vert.x's own class.
 */
final class Readers {
    private static final String WRAPPED = "delegate";
    private static final String HANDLERS = "eventHandler";
    private static final String CHUNKS = "chunkHandler";
    private static final Set<String> NAMES =
            Set.of(WRAPPED, HANDLERS, "uploadHandler", CHUNKS, "endHandler", "bodyPromise", "endPromise");

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> found = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (NAMES.contains(field.getName()) && field.trySetAccessible()) {
                        found.add(field);
                    }
                }
            }
            return List.copyOf(found);
        }
    };

    private Readers() {}

    /** False on the module path, or if the message is of a class that this doesn't know. */
    static boolean canTell(Object message) {
        for (Field field : FIELDS.get(message.getClass())) {
            Object wrapped = field.getName().equals(WRAPPED) ? read(field, message) : null;
            if (field.getName().equals(HANDLERS) || (wrapped != null && canTell(wrapped))) {
                return true;
            }
        }
        return false;
    }

    /** False too if it can't tell. */
    static boolean hasReader(Object message) {
        for (Field field : FIELDS.get(message.getClass())) {
            Object value = read(field, message);
            boolean leadsOn = field.getName().equals(WRAPPED) || field.getName().equals(HANDLERS);
            if (value != null && (leadsOn ? hasReader(value) : !isOfPipe(field, value))) {
                return true;
            }
        }
        return false;
    }

    /** What was given to the message's {@code handler}. Null too if it can't tell. */
    static @Nullable Object chunkHandler(Object message) {
        for (Field field : FIELDS.get(message.getClass())) {
            if (field.getName().equals(CHUNKS)) {
                return read(field, message);
            } else if (field.getName().equals(HANDLERS)) {
                Object handlers = read(field, message);
                return handlers == null ? null : chunkHandler(handlers);
            }
        }
        return null;
    }

    /** A pipe sets the end handler at once, and reads only when it has its destination. */
    private static boolean isOfPipe(Field field, Object handler) {
        return field.getName().equals("endHandler")
                && handler.getClass().getName().contains(".PipeImpl");
    }

    private static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException madeAccessible) {
            throw new LinkageError(field.toString(), madeAccessible);
        }
    }
}
