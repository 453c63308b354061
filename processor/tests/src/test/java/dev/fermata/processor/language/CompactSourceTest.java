package dev.fermata.processor.language;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.fixture.UserFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/**
 * Checks these rules.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
@EnabledForJreRange(minVersion = 25)
final class CompactSourceTest {
    @Test
    void theImplicitClassIsNeverNamed() {
        UserFile file = UserFile.withClasses("""
                String name = "tea";
                record Cup(String drink) {}
                class Inner { String read() { return name; } }
                @Async Coroutine<String> go() {
                  var self = this;
                  var both = List.of(this, self);
                  var cup = new Cup("!");
                  var inner = new Inner();
                  await(sleep(0));
                  var again = await(async(() -> this));
                  await(sleep(0));
                  return result(self.name + both.get(1).name + again.name + inner.read() + cup.drink());
                }
                void main() {}
                Object outcome() { return run(go()); }
                static Object probe() throws Exception {
                  Class<?> own = Cup.class.getEnclosingClass();
                  return own.getDeclaredMethod("outcome").invoke(own.getDeclaredConstructor().newInstance());
                }
                """);
        assertThat(file.probe()).isEqualTo("teateateatea!");
    }
}
