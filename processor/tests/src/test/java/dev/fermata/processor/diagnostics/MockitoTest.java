package dev.fermata.processor.diagnostics;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.diagnostics.Messages.assertAsMarked;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: A coroutine runs once, when it is awaited"
 * @see "Semantics: Mistakes show at compile time"
 */
final class MockitoTest {
    private static UserFile withMocks(String members) {
        return UserFile.withClasses("""
                import static org.mockito.BDDMockito.*;
                class Demo {
                  public interface Store {
                    Coroutine<String> load(String key);
                    Coroutine<Void> save(String value);
                    AsyncIterator<String> keys();
                    static Coroutine<Void> open() { return done(); }
                  }
                %s}
                """.formatted(members.indent(2)));
    }

    @Test
    void stubbingAndVerifyingCompileSilentlyAndWork() {
        UserFile file = withMocks("""
                static String probe() {
                  Store store = mock(Store.class);
                  when(store.load("a")).thenReturn(result("x"));
                  doReturn(done()).when(store).save("x");
                  willReturn(result("y")).given(store).load("b");
                  lenient().doReturn(null).when(store).keys();
                  String loaded = run(async(() -> {
                    await(store.save(await(store.load("a"))));
                    verify(store).save("x");
                    return await(store.load("a")) + await(store.load("b"));
                  }));
                  verify(store, times(2)).load("a");
                  verify(store, never()).keys();
                  then(store).should().save("x");
                  inOrder(store).verify(store, never()).save("y");
                  List.of("b").forEach(key -> verify(store).load(key));
                  List.of("b").forEach(verify(store)::load);
                  Store proxy = verify(store);
                  proxy.save("x");
                  verified(store).save("x");
                  return loaded;
                }
                static Store verified(Store store) { return verify(store); }
                """);
        assertAsMarked(file);
        assertThat(file.probe()).isEqualTo("xy");
    }

    @Test
    void staticMocksAndVerifiedBlockingCallsAreFine() {
        assertAsMarked(withMocks("""
                @Async Coroutine<Void> test(org.mockito.MockedStatic<Store> statics, Future<?> future) throws Exception {
                  statics.when(Store::open).thenReturn(done());
                  statics.verify(() -> Store.open());
                  statics.verify(() -> { Store.open(); });
                  verify(future).get();
                  return done();
                }
                """));
    }

    @Test
    void aCallOnTheMockItselfOrOnALookAlikeIsStillADrop() {
        assertAsMarked(withMocks("""
                static class Other { static <T> T verify(T value) { return value; } }
                void test(Store store) {
                  mock(Store.class).load("a"); // ERROR: dropped
                  spy(store).load("a"); // ERROR: dropped
                  verify(store);
                  store.load("a"); // ERROR: dropped
                  Other.verify(store).load("a"); // ERROR: dropped
                }
                """));
    }
}
