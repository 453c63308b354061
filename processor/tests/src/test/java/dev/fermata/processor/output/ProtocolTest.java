package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.internal.machine.GuardedMachine;
import dev.fermata.internal.machine.StateMachine;
import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import dev.fermata.processor.ir.MachineMethod;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * The processor and the runtime agree on what generated code calls, and say so when they don't.
 *
 * @see "Semantics: A wrong build fails with advice"
 */
final class ProtocolTest {
    private static final class Foreign extends StateMachine<Void> {
        Foreign(int format) {
            super(format);
        }

        /** As the classes of 0.2.0 do. */
        Foreign() {}

        @Override
        protected StackTraceElement position() {
            return at("method", "File.java", 1);
        }
    }

    @Test
    void theRuntimeHasEachMethodThatIsGenerated() {
        assertThat(Stream.of(GuardedMachine.class.getMethods())
                        .map(Method::getName)
                        .toList())
                .containsAtLeastElementsIn(
                        Stream.of(MachineMethod.values()).map(String::valueOf).toList());
    }

    @Test
    void aClassOfAnotherFormatSaysToRecompile() {
        for (Executable firstUse : List.<Executable>of(Foreign::new, () -> new Foreign(StateMachine.FORMAT + 1))) {
            assertThat(assertThrows(IncompatibleClassChangeError.class, firstUse))
                    .hasMessageThat()
                    .containsMatch("ProtocolTest.Foreign was compiled with another version of Fermata. Recompile it");
        }
    }

    @Test
    void aRuntimeOfAnotherFormatIsAnErrorOnTheUsersLine(@TempDir Path folder) throws IOException {
        Path runtime = Files.writeString(folder.resolve("StateMachine.java"), """
                package dev.fermata.internal.machine;
                public class StateMachine { public static final int FORMAT = 0; }
                """);
        UserFile file = UserFile.withMembers("");

        assertThat(DiskBuild.of(folder, file, runtime.toString()).printed())
                .containsMatch("Demo.java:\\d+: error: fermata-processor and fermata-runtime have different versions");
    }
}
