package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The step and the state class that are declared beside a method change nothing that the user's code can notice. */
final class AddedMembersTest {
    @TempDir
    private Path folder;

    /** The readable source must give the same. */
    private void assertGives(UserFile file, Object expected) throws Exception {
        DiskBuild build = DiskBuild.of(folder, file, "-Xlint:all,-processing,-path", "-Werror");
        assertThat(build.probe()).isEqualTo(expected);
        assertThat(build.ofReadable(UTF_8).probe()).isEqualTo(expected);
    }

    @Test
    void typeVariablesOfTheMethodAndOfEachClassAroundItAreKept() throws Exception {
        assertGives(UserFile.withMembers("""
                static class Outer<A> {
                    A outer;
                    class Inner<B extends Number> {
                        @SafeVarargs @Async final <C extends Comparable<C> & CharSequence> Coroutine<String> all(B b, C... cs) {
                            A a = outer;
                            C c = await(later(cs[0]));
                            await(sleep(0));
                            return result("" + a + b.intValue() + c.compareTo(c) + c.length());
                        }
                        @Async <B> Coroutine<B> hiding(B b) { await(sleep(0)); return result(b); }
                    }
                }
                static Object probe() {
                    Outer<String> outer = new Outer<>();
                    outer.outer = "a";
                    Outer<String>.Inner<Long> inner = outer.new Inner<>();
                    return run(inner.all(7L, "xyz")) + run(inner.hiding("!"));
                }
                """), "a703!");
    }

    @Test
    void annotatedTypeVariablesAndNamesThatHideTheRuntimesAreNoObstacle() throws Exception {
        UserFile file = UserFile.withMembers("""
                @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface Marked {}
                @Async static <@Marked T extends @Marked Object> Coroutine<T> same(T FORMAT) { return later(FORMAT); }
                static class Hiding {
                    static class StateMachine {}
                    @Async Coroutine<String> get(String dev) { return same(dev); }
                }
                static Object probe() { return run(new Hiding().get("x")); }
                """);
        PrintStream err = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed, true, UTF_8));
        try {
            assertGives(file, "x");
        } finally {
            System.setErr(err);
        }
        assertThat(printed.toString(UTF_8)).isEmpty();
    }

    @Test
    void enumsRecordsAndInterfacesHaveAsyncMethods() throws Exception {
        assertGives(UserFile.withMembers("""
                enum Size { BIG; @Async Coroutine<String> say() { return later(name()); } }
                record Pair<T>(T first) { @Async Coroutine<T> get() { return later(first); }}
                interface Named<T> {
                    T name();
                    @Async default Coroutine<T> get() { return later(name()); }
                }
                static Object probe() {
                    Named<String> named = () -> "n";
                    return run(Size.BIG.say()) + run(new Pair<>(1).get()) + run(named.get())
                            + Named.class.getClasses().length;
                }
                """), "BIG1n0");
    }

    @Test
    void theirNamesHideNothing() throws Exception {
        assertGives(UserFile.withClasses("""
                class OrderState { public String toString() { return "order"; } }
                class Parent { static class LoadState { public String toString() { return "load"; } } }
                class Source {
                    static OrderState order() { return new OrderState(); }
                    static Parent.LoadState load() { return new Parent.LoadState(); }
                }
                class Demo {
                    static String sendStep() { return "outer"; }
                    static class Inner extends Parent {
                        @Async Coroutine<String> send(int self) { await(sleep(0)); return result(sendStep() + self); }
                        @Async Coroutine<String> send(String state) { await(sleep(0)); return result(state); }
                        @Async Coroutine<String> order() { var x = Source.order(); await(sleep(0)); return result("" + x); }
                        @Async Coroutine<String> load() { var x = Source.load(); await(sleep(0)); return result("" + x); }
                        @Async Coroutine<String> stream() { return order(); }
                        @Async Coroutine<String> sTream() { return load(); }
                    }
                    static Object probe() {
                        Inner inner = new Inner();
                        return run(gather(inner.send(1), inner.send("s"), inner.stream(), inner.sTream()));
                    }
                }
                """), List.of("outer1", "s", "order", "load"));
        try (Stream<Path> classes = Files.list(folder.resolve("class files"))) {
            assertThat(classes.map(file -> file.toString().toLowerCase(Locale.ROOT))
                            .toList())
                    .containsNoDuplicates();
        }
    }

    @Test
    void reflectionFindsOnlyPrivateMembersWithNoAnnotationAndNoSetter() {
        assertThat(UserFile.withClasses("""
                class Demo {
                    @Deprecated @Async public Coroutine<Void> settle() { await(sleep(0)); return done(); }
                    static Object probe() {
                        List<String> found = new ArrayList<>();
                        for (var method : Demo.class.getDeclaredMethods()) {
                            if (method.getParameterCount() > 0) {
                                found.add(method.getName() + " " + java.lang.reflect.Modifier.toString(method.getModifiers())
                                        + " " + method.getAnnotations().length);
                            }
                        }
                        for (var type : Demo.class.getDeclaredClasses()) {
                            found.add(java.lang.reflect.Modifier.toString(type.getModifiers()) + " " + type.isSynthetic());
                        }
                        return found;
                    }
                }
                """).probe())
                .isEqualTo(List.of("$settleStep private 0", "private static final true"));
    }

    @Test
    void classesAndLambdasBelongToTheUsersMethod() {
        assertThat(UserFile.withMembers("""
                @Async static Coroutine<String> fetch() {
                    await(sleep(0));
                    Supplier<String> lambda = () -> new Throwable().getStackTrace()[0].getMethodName();
                    return result(new Object() {}.getClass().getEnclosingMethod().getName() + " "
                            + lambda.get().replaceAll("\\\\d", "") + " " + new Throwable().getStackTrace()[0].getMethodName());
                }
                static Object probe() { return run(fetch()); }
                """).probe()).isEqualTo("fetch lambda$fetch$ fetchStep");
    }

    @Test
    void aMethodWithAsManyParametersAsItCanHaveIsStillRewritten() {
        String parameters = IntStream.range(0, 127).mapToObj(i -> "long p" + i).collect(Collectors.joining(", "));
        assertThat(UserFile.withMembers("""
                @Async Coroutine<Long> wide(%s) { return later(p126); }
                static Object probe() { return run(new Demo().wide(%s7)); }
                """.formatted(parameters, "0, ".repeat(126)))
                        .probe())
                .isEqualTo(7L);
    }
}
