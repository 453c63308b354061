package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Vert.x loses nothing"
 */
final class VersionTest {
    @Test
    void theTestsRunOnTheVersionThatTheBuildMeans() {
        URL jar = Vertx.class.getProtectionDomain().getCodeSource().getLocation();
        assertThat(jar.getPath()).contains("vertx-core-" + System.getProperty("vertx.major", "5") + ".");
    }

    @Test
    void aVersionWhoseContextCannotBeCarriedIsRefused() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (var other = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.endsWith(".ContextInternal")) {
                    throw new ClassNotFoundException(name);
                }
                return super.findClass(name);
            }
        }) {
            Method from = other.loadClass(VertxAsync.class.getName())
                    .getMethod("from", other.loadClass(Future.class.getName()));
            assertThat(assertThrows(InvocationTargetException.class, () -> from.invoke(null, (Object) null)))
                    .hasCauseThat()
                    .hasMessageThat()
                    .containsMatch("can't carry the context .* Use Vert.x 4.5 or 5");
        }
    }
}
