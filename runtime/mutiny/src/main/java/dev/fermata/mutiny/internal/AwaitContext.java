package dev.fermata.mutiny.internal;

import dev.fermata.adapter.Parent;
import io.smallrye.mutiny.Context;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Context of one await. It names the await, which so follows the subscription through all operators. Mutiny's Context is
 * changed in place and concurrent awaits share one, so this is a copy, whose changes go back before each signal.
 */
public final class AwaitContext {
    private static final String PARENT = Parent.class.getName();

    // Mutiny's keys were strings at first, and are any objects in later versions.
    private static final MethodHandle GET = find("getOrElse", Object.class, Supplier.class);
    private static final MethodHandle PUT = find("put", Context.class, Object.class);
    private static final MethodHandle DELETE = find("delete", Context.class);

    public final Context copy;

    /** Null if the task has no subscriber. */
    private final @Nullable Context shared;

    /** The entries of the copy when it was made or last written back. */
    private Map<Object, Object> known;

    public AwaitContext(@Nullable Context shared, Parent await) {
        this.shared = shared;
        known = shared == null ? Map.of() : entriesOf(shared);
        Map<Object, Object> entries = new HashMap<>(known);
        entries.put(PARENT, await);
        copy = Context.from(entries);
    }

    public static @Nullable Parent parentIn(Context context) {
        return context.isEmpty() ? null : (Parent) get(context, PARENT);
    }

    public synchronized void writeBack() {
        if (shared == null) {
            return;
        }
        Map<Object, Object> now = entriesOf(copy);
        try {
            for (Map.Entry<Object, Object> entry : now.entrySet()) {
                if (known.get(entry.getKey()) != entry.getValue()) {
                    var unused = (Context) PUT.invokeExact(shared, entry.getKey(), entry.getValue());
                }
            }
            for (Object key : known.keySet()) {
                if (!now.containsKey(key)) {
                    var unused = (Context) DELETE.invokeExact(shared, key);
                }
            }
        } catch (Throwable failure) {
            throw new IllegalStateException("Can't change Mutiny's Context", failure);
        }
        known = now;
    }

    private static Map<Object, Object> entriesOf(Context context) {
        Map<Object, Object> entries = new HashMap<>();
        for (Object key : context.keys()) {
            Object value = PARENT.equals(key) ? null : get(context, key);
            if (value != null) {
                entries.put(key, value);
            }
        }
        return entries;
    }

    private static @Nullable Object get(Context context, Object key) {
        Supplier<@Nullable Object> nothing = () -> null;
        try {
            return (Object) GET.invokeExact(context, key, nothing);
        } catch (Throwable failure) {
            throw new IllegalStateException("Can't read Mutiny's Context", failure);
        }
    }

    private static MethodHandle find(String name, Class<?> returned, Class<?>... afterKey) {
        MethodType type = MethodType.methodType(returned, Object.class, afterKey);
        boolean takesAnyKey = Stream.of(Context.class.getMethods())
                .anyMatch(method -> method.getName().equals(name) && method.getParameterTypes()[0] == Object.class);
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Context.class, name, takesAnyKey ? type : type.changeParameterType(0, String.class))
                    .asType(type.insertParameterTypes(0, Context.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Fermata doesn't know this version of Mutiny", e);
        }
    }
}
