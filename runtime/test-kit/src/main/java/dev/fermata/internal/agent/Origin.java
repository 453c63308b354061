package dev.fermata.internal.agent;

import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whose a class is, which decides how much of it is rewritten. */
enum Origin {
    /** From a directory, as a build's own classes are. */
    USER,
    LIBRARY,
    /** What must keep the real time: the JDK, Fermata, test and build tools, and what has threads of its own. */
    EXEMPT;

    private static final String[] EXEMPT_PREFIXES = ("java/ javax/ jdk/ sun/ com/sun/ dev/fermata/internal/"
                    + " net/bytebuddy/ org/objectweb/asm/ org/objenesis/ org/junit/ junit/ org/opentest4j/ org/testng/"
                    + " org/mockito/ org/assertj/ org/hamcrest/ com/google/common/truth/ org/awaitility/ org/jacoco/"
                    + " org/testcontainers/ org/openjdk/ reactor/test/ reactor/blockhound/ org/apache/maven/"
                    + " org/codehaus/ org/gradle/ worker/org/gradle/ com/intellij/ org/eclipse/jdt/ io/netty/ io/vertx/"
                    + " org/slf4j/ ch/qos/logback/ org/apache/logging/ org/jboss/logmanager/")
            .split(" ");

    private static final List<String> FERMATAS_MODULES =
            List.of("fermata-runtime", "fermata-reactor", "fermata-mutiny", "fermata-vertx", "fermata-context");

    static Origin of(String internalName, @Nullable ClassLoader loader, @Nullable ProtectionDomain domain) {
        if (loader == null) {
            return EXEMPT;
        }
        if (internalName.equals("dev/fermata/internal/scope/Retry")) {
            // Its jitter gets a stream of its own, and so doesn't depend on who drew last.
            return LIBRARY;
        }
        for (String prefix : EXEMPT_PREFIXES) {
            if (internalName.startsWith(prefix)) {
                return EXEMPT;
            }
        }
        URL place = placeOf(domain);
        if (place == null) {
            return LIBRARY;
        }
        String path = place.getPath();
        for (String module : FERMATAS_MODULES) {
            if (path.startsWith(module, path.lastIndexOf('/') + 1)) {
                return EXEMPT;
            }
        }
        return path.contains(".jar") ? LIBRARY : USER;
    }

    static @Nullable URL placeOf(@Nullable ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        return source == null ? null : source.getLocation();
    }
}
