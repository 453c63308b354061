package dev.fermata.processor.fuzz;

import java.util.List;
import java.util.Map;

/** Gives generated programs values whose types they can't write, or not by their simple names. */
public abstract class Oddities {
    /** Programs are in other packages, so for them the JVM refuses a cast to this. */
    static final class Secret implements Sized {
        private final int size;

        Secret(int size) {
            this.size = size;
        }

        @Override
        public int size() {
            return size;
        }
    }

    public interface Sized {
        int size();
    }

    public record Small(int size) implements Sized {}

    public record Large(int size) implements Sized {}

    /** Has the name that the class for the variables of {@code probe} would like. */
    public record ProbeState(int size) implements Sized {}

    /** Programs declare a member and a type parameter of this name. */
    public record Item(int size) implements Sized {}

    /** Not inherited, so in a program the name means {@link java.util.Optional}. */
    @SuppressWarnings("UnusedNestedClass") // Only its name matters.
    private interface Optional {}

    public static Secret secret(int size) {
        return new Secret(size);
    }

    public static Secret[] secrets(int size) {
        return new Secret[] {new Secret(size), new Secret(2)};
    }

    public static List<Secret> secretList(int size) {
        return List.of(secrets(size));
    }

    public static int reveal(Secret secret, int more) {
        return secret.size + more;
    }

    public static int reveal(Secret[] secrets, int more) {
        return secrets[0].size - more;
    }

    public static int reveal(List<Secret> secrets, int more) {
        return secrets.get(0).size * more;
    }

    public static int measure(Sized sized, int more) {
        return sized.size() + more;
    }

    public static <T extends Record & Sized> int both(T sized, int more) {
        return sized.size() + more;
    }

    public static <T extends Sized> int first(List<T> all, int more) {
        return all.get(0).size() + more;
    }

    public static <T> List<T> joined(List<T> first, List<T> second) {
        return List.of(first.get(0), second.get(0));
    }

    public static Item item(int size) {
        return new Item(size);
    }

    public static ProbeState probeState(int size) {
        return new ProbeState(size);
    }

    public static Map<String, ? extends List<? extends Sized>> table(int size) {
        return Map.of("k", List.of(new Small(size), new Large(2)));
    }
}
