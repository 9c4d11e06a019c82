<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="2" failures="2" errors="0" time="0.047632396">
    <testsuite name="vitest/basket.test.mjs" timestamp="2026-12-25T19:23:44.709Z" tests="2" failures="2" errors="0" skipped="0" time="0.047632396">
        <testcase classname="vitest/basket.test.mjs" name="basket &gt; counts items" time="0.035628509">
            <failure message="expected 2 to be 1 // Object.is equality" type="AssertionError">
AssertionError: expected 2 to be 1 // Object.is equality

- Expected
+ Received

- 1
+ 2

 ❯ vitest/basket.test.mjs:6:35
            </failure>
        </testcase>
        <testcase classname="vitest/basket.test.mjs" name="basket &gt; may be empty" time="0.00462259">
            <failure message="Cannot read properties of undefined (reading &apos;length&apos;)" type="TypeError">
TypeError: Cannot read properties of undefined (reading &apos;length&apos;)
 ❯ exports.count src/basket.js:3:23
 ❯ vitest/basket.test.mjs:9:5
            </failure>
        </testcase>
    </testsuite>
</testsuites>
