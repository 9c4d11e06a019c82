<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="2" errors="0" time="2.788">
  <testsuite name="basket" errors="0" failures="2" skipped="0" timestamp="2026-12-25T19:24:28" time="1.969" tests="3">
    <testcase classname="basket counts items" name="basket counts items" time="0.035">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 2
    at Object.toBe (/home/runner/work/shop/shop/web/jest/basket.test.js:5:35)
    at Promise.finally.completed (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/home/runner/work/shop/shop/web/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/home/runner/work/shop/shop/web/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="basket may be empty" name="basket may be empty" time="0.007">
      <failure>TypeError: Cannot read properties of undefined (reading &apos;length&apos;)
    at length (/home/runner/work/shop/shop/web/src/basket.js:3:23)
    at Object.count (/home/runner/work/shop/shop/web/jest/basket.test.js:8:5)
    at Promise.finally.completed (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/home/runner/work/shop/shop/web/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/home/runner/work/shop/shop/web/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/home/runner/work/shop/shop/web/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="basket passes" name="basket passes" time="0.087">
    </testcase>
  </testsuite>
</testsuites>