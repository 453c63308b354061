package dev.fermata.processor.diagnostics;

import com.google.testing.compile.JavaFileObjects;
import dev.fermata.processor.fixture.UserFile;
import dev.fermata.processor.harness.Program;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaFileObject;

/** Stands in for the frameworks' jars, since the processor knows their annotations only by name. */
final class FrameworkStubs {
    /** Each line has any meta-annotations and then a name. */
    private static final String ANNOTATIONS = """
            org.springframework.web.bind.annotation.RequestMapping
            @RequestMapping org.springframework.web.bind.annotation.GetMapping
            org.springframework.web.bind.annotation.RestController
            org.springframework.web.bind.annotation.ModelAttribute
            org.springframework.web.service.annotation.HttpExchange
            org.springframework.context.annotation.Bean
            org.springframework.context.event.EventListener
            org.springframework.scheduling.annotation.Async
            org.springframework.transaction.annotation.Transactional
            org.springframework.resilience.annotation.Retryable
            org.springframework.resilience.annotation.ConcurrencyLimit
            org.springframework.test.context.BootstrapWith
            jakarta.ws.rs.HttpMethod
            @HttpMethod jakarta.ws.rs.GET
            jakarta.ws.rs.Path
            jakarta.annotation.PostConstruct
            jakarta.annotation.security.RolesAllowed
            jakarta.annotation.security.PermitAll
            jakarta.enterprise.event.Observes
            jakarta.transaction.Transactional
            javax.ws.rs.Path
            @java.lang.annotation.Inherited org.eclipse.microprofile.faulttolerance.Retry
            io.quarkus.hibernate.reactive.panache.common.WithTransaction
            io.micrometer.core.annotation.Timed
            """;

    private FrameworkStubs() {}

    /** The classes can use the simple names of the annotations, which mean the first of that name above. */
    static void assertAsMarked(String classes, String... moreAnnotations) {
        List<JavaFileObject> sources = new ArrayList<>();
        List<String> imported = new ArrayList<>(List.of("Async"));
        StringBuilder imports = new StringBuilder();
        for (String line :
                (ANNOTATIONS + String.join("\n", moreAnnotations)).lines().toList()) {
            int start = line.lastIndexOf(' ') + 1;
            int dot = line.lastIndexOf('.');
            String name = line.substring(start);
            String simple = line.substring(dot + 1);
            sources.add(JavaFileObjects.forSourceString(
                    name,
                    "package %s; %s public @interface %s {}"
                            .formatted(line.substring(start, dot), line.substring(0, start), simple)));
            if (!imported.contains(simple)) {
                imported.add(simple);
                imports.append("import ").append(name).append(";\n");
            }
        }
        UserFile file = UserFile.withClasses(imports + classes);
        sources.add(file.source());
        Messages.assertAsMarked(file, Program.fermata().compile(sources));
    }
}
