package dev.sidechat;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** What each package may use, besides text and machine. The root and cli may use all. */
  private static final Map<String, List<String>> MAY_USE =
      """
      text:
      machine:
      memory:
      jsonrpc:
      session: memory
      source: session memory
      access: session
      context: session memory
      model: context session jsonrpc
      notes: session memory
      answer: access context model notes session memory
      thread: answer access context session memory
      command: answer access notes session
      redis: thread answer access notes source session memory
      metrics: answer model session
      rpc: thread answer command access context model notes source session jsonrpc memory
      server: rpc access session memory
      hook: command notes session
      acp: hook command answer context model notes session
      channel: command answer access context model session
      """
          .lines()
          .collect(
              Collectors.toMap(
                  line -> line.split(":")[0], line -> List.of(line.replace(":", "").split(" "))));

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.sidechat");

  @Test
  void eachPackageUsesOnlyWhatItMay() {
    MAY_USE.forEach(
        (name, others) -> {
          String[] allowed =
              Stream.concat(others.stream(), Stream.of("text", "machine"))
                  .map(other -> "dev.sidechat." + other + "..")
                  .toArray(String[]::new);
          classes()
              .that()
              .resideInAPackage("dev.sidechat." + name + "..")
              .should()
              .onlyDependOnClassesThat(
                  JavaClass.Predicates.resideInAnyPackage(allowed)
                      .or(JavaClass.Predicates.resideOutsideOfPackage("dev.sidechat..")))
              .check(SOURCE);
        });
  }

  @Test
  void everyPackageHasARule() {
    assertThat(SOURCE.getPackage("dev.sidechat").getSubpackages())
        .extracting(each -> each.getRelativeName())
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(MAY_USE.keySet().stream(), Stream.of("warmup", "cli")).toList());
  }

  @Test
  void thereAreNoCycles() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void theRpcCoreKnowsNoTransport() {
    noClasses()
        .that()
        .resideInAPackage("..jsonrpc..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..", "io.netty..", "java.net..")
        .check(SOURCE);
  }
}
